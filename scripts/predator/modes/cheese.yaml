title: Cheese Raid
summary: Hiding doesn't pay here. The mice have to eat their cheese before time runs out, and can smell it through the fog.
arena: pantry
mods: [cheese]
players:
  - prey=human
  - prey=veteran,count=2
  - predator=rookie,count=2
