-- Bomberman's effects, by event.
return {
  effects = {
    drop = { wave = "sine", notes = "G3", slide = -10, seconds = 0.1, volume = 0.4 },
    explode = {
      { wave = "noise", notes = "A4", slide = -36, seconds = 0.7, fade = 2, volume = 0.7 },
      { wave = "sine", notes = "A2", slide = -18, seconds = 0.35, volume = 0.5 },
    },
    brick = { wave = "noise", notes = ". E6 B5 D6", seconds = 0.05, fade = 3, volume = 0.15 },
    pickup = { wave = "square", notes = "G5 B5 D6 G6 -", seconds = 0.045, volume = 0.12 },
    kick = { wave = "triangle", notes = "D3", slide = 14, seconds = 0.08, volume = 0.45 },
    shielded = {
      { wave = "sine", notes = "E6", seconds = 0.45, fade = 3, volume = 0.25 },
      { wave = "sine", notes = "Bb6", seconds = 0.3, fade = 3, volume = 0.15 },
    },
    throw = { wave = "sine", notes = "C4", slide = 16, seconds = 0.22, volume = 0.3 },
    land = { wave = "triangle", notes = "E3", slide = -7, seconds = 0.07, volume = 0.4 },
    skid = { wave = "noise", notes = "B7", slide = -5, seconds = 0.25, fade = 2, volume = 0.07 },
    fall = { wave = "sine", notes = "C6", slide = -30, seconds = 0.7, volume = 0.25 },
    sink = { wave = "sine", notes = "G4", slide = -22, seconds = 0.3, fade = 2, volume = 0.2 },
    deflect = { wave = "square", notes = "D5 A5", seconds = 0.03, volume = 0.08 },
    load = { wave = "square", notes = "E3 . B2", seconds = 0.04, volume = 0.14 },
    launch = {
      { wave = "noise", notes = "C4", slide = -12, seconds = 0.15, fade = 2, volume = 0.45 },
      { wave = "sine", notes = "A5", slide = 12, seconds = 0.7, fade = 1, volume = 0.1 },
    },
    respawn = { wave = "triangle", notes = "C5 E5 G5 C6", seconds = 0.06, volume = 0.25 },
    death = { wave = "saw", notes = ". E5 C5 G#4 - -", slide = -4, seconds = 0.1, volume = 0.22 },
    banner = { wave = "square", notes = "A5 E5 A5 E5", seconds = 0.09, volume = 0.12 },
    round_end = {
      { wave = "square", notes = ". . . G4 C5 E5 G5 - E5 G5 - - -", seconds = 0.09, volume = 0.14 },
      { wave = "triangle", notes = ". . . C3 - - G3 - - C4 - - -", seconds = 0.09, volume = 0.35 },
    },
  },
}
