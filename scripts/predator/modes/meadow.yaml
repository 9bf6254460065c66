title: Meadow
summary: >
  Grass grows, mice graze and cats hunt. Both breed when they are fed and starve when they aren't,
  and their numbers rise and fall in turn.
arena: meadow
mods: [meadow]
players:
  - prey=forager,count=24
  - predator=forager,count=12
