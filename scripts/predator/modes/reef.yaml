title: Reef Chase
summary: >
  Fish eat all the plankton, and jellyfish sting them. A pearl turns the chase round for a while,
  and a dash gets you out of a tight spot.
arena: reef
mods: [reef]
players:
  - prey=human
  - prey=swimmer
  - predator=swimmer,count=4
