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
    death = { wave = "saw", notes = ". E5 C5 G#4 - -", slide = -4, seconds = 0.1, volume = 0.22 },
    banner = { wave = "square", notes = "A5 E5 A5 E5", seconds = 0.09, volume = 0.12 },
    round_end = {
      { wave = "square", notes = ". . . G4 C5 E5 G5 - E5 G5 - - -", seconds = 0.09, volume = 0.14 },
      { wave = "triangle", notes = ". . . C3 - - G3 - - C4 - - -", seconds = 0.09, volume = 0.35 },
    },
  },
}
