-- A crunch, a thud, and a tune that slinks along faster as the snakes grow.
return {
  effects = {
    eat = {
      { wave = "noise", notes = "A6", seconds = 0.05, volume = 0.12 },
      { wave = "triangle", notes = "E5 B5", seconds = 0.05, volume = 0.3 },
    },
    crash = {
      { wave = "noise", notes = "D4", slide = -18, seconds = 0.25, volume = 0.35 },
      { wave = "saw", notes = "A3", slide = -14, seconds = 0.35, volume = 0.15 },
    },
    round_end = { wave = "square", notes = "D5 F#5 A5 D6 - -", seconds = 0.08, volume = 0.14 },
  },
  tune = {
    {
      notes = "D4 - Eb4 F#4 G4 - A4 . | Bb4 A4 G4 F#4 G4 - . . | A4 - C5 Bb4 A4 - G4 F#4 | Eb4 F#4 Eb4 D4 D4 - . .",
      volume = 0.09, attack = 0.02,
    },
    {
      wave = "sine", volume = 0.2,
      notes = "D2 . A2 D2 . A2 D2 . | G2 . D3 G2 . D3 G2 . | D2 . A2 D2 . A2 D2 . | C2 . G2 C2 D2 . A2 .",
    },
  },
  ---@param view snake.View
  tempo = function(view)
    local longest = 0
    for _, snake in ipairs(view.snakes) do longest = math.max(longest, #snake.body) end
    return 100 + math.min(longest, 70)
  end,
}
