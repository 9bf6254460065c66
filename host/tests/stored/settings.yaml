version: 1
volume: 40
muted: false
last_game: predator
setups:
  predator:
    players:
    - who: human
      side: prey
      team: 1
      keys: 2
    - who: veteran
      side: predator
    - who: rookie
      side: predator
    arena: garden
    mods:
    - nightfall
    rules:
      radius: 3
