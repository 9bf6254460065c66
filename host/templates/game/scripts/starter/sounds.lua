-- An effect for each event.
return {
  effects = {
    coin = { wave = "square", notes = "C6 G6", seconds = 0.05, volume = 0.12 },
  },
}
