-- Cervi's effects, and a tune that hurries as the worms do.
return {
  effects = {
    crash = {
      { wave = "noise", notes = "C6", slide = -30, seconds = 0.35, fade = 2, volume = 0.7 },
      { wave = "square", notes = "A3", slide = -24, seconds = 0.25, volume = 0.2 },
    },
    banner = { wave = "sine", notes = "E5 A5 -", seconds = 0.07, volume = 0.25 },
    round_end = {
      { wave = "square", notes = ". . A4 C#5 E5 A5 - - -", seconds = 0.09, volume = 0.14 },
      { wave = "triangle", notes = ". . A2 - E3 A3 - - -", seconds = 0.09, volume = 0.35 },
    },
  },

  tune = {
    {
      wave = "square", volume = 0.06, fade = 0.8,
      notes = [[
        A4 .  C5 E5 D5 C5 D5 E5 | A4 -  .  E4 G4 A4 C5 B4 | A4 .  C5 F5 E5 C5 A4 C5 | B4 -  G4 B4 D5 -  .  .
        A4 .  C5 E5 D5 C5 D5 E5 | G5 -  E5 C5 G5 A5 G5 E5 | F5 E5 D5 A4 F5 E5 D5 C5 | B4 -  G#4 B4 E5 - .  .
        F5 -  .  F5 E5 F5 A5 F5 | E5 -  .  E5 D5 E5 G5 E5 | D5 .  F5 D5 B4 .  D5 B4 | C5 D5 E5 -  A4 -  .  .
        F5 -  .  F5 E5 F5 A5 C6 | G5 -  E5 G5 C5 -  D5 E5 | F5 D5 B4 D5 E5 B4 G#4 B4 | A4 - -  .  .  .  E4 G#4
      ]],
    },
    {
      wave = "triangle", volume = 0.2,
      notes = [[
        A2 . A3 . E3 . A3 . | A2 . A3 . E3 . G3 . | F2 . F3 . C3 . F3 . | G2 . G3 . D3 . G3 .
        A2 . A3 . E3 . A3 . | C3 . C4 . G3 . C4 . | D3 . A3 . F3 . A3 . | E2 . E3 . B2 . E3 .
        F2 . F3 . C3 . F3 . | C3 . C4 . G3 . C4 . | G2 . G3 . D3 . G3 . | A2 . A3 . E3 . A3 .
        F2 . F3 . C3 . F3 . | C3 . C4 . G3 . C4 . | D3 . F3 . E3 . E2 . | A2 . E3 . A3 . E3 .
      ]],
    },
    { wave = "noise", volume = 0.06, fade = 8, notes = ". C8 C6 C8 . C8 C6 C7" },
  },

  ---@param view cervi.View
  ---@return number beats_a_minute
  tempo = function(view)
    local total, moving = 0, 0
    for _, worm in ipairs(view.worms) do
      if worm.alive then
        total, moving = total + worm.speed, moving + 1
      end
    end
    return 80 + 0.6 * total / math.max(moving, 1)
  end,
}
