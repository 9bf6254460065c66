title: King of the Hill
summary: Stand alone on the hill to score, and blast the others off it. The hill moves, and the dead come back.
mods: [hill]
