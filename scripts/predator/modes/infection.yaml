title: Infection
summary: One cat starts the hunt, and every mouse that is caught becomes a cat. Be the last mouse left.
arena: garden
mods: [infection]
players:
  - prey=human
  - prey=veteran,count=6
  - predator=veteran
