-- Predator vs Prey's effects, by event.
return {
  effects = {
    catch = {
      { wave = "sine", notes = "E6 G6", slide = 5, seconds = 0.07, volume = 0.25 },
      { wave = "noise", notes = ". . G4", slide = -12, seconds = 0.07, fade = 2, volume = 0.6 },
    },
    banner = { wave = "sine", notes = "D5 A5 -", seconds = 0.08, volume = 0.25 },
    round_end = {
      { wave = "triangle", notes = ". . D5 F#5 A5 B5 A5 D6 - -", seconds = 0.1, volume = 0.3 },
      { wave = "triangle", notes = ". . D3 - G3 - A3 D3 - -", seconds = 0.1, volume = 0.3 },
    },
  },
}
