# Round pillars to weave between.
width: 780
height: 530
walls:
  - {x: 130, y: 105, radius: 32}
  - {x: 650, y: 105, radius: 32}
  - {x: 130, y: 425, radius: 32}
  - {x: 650, y: 425, radius: 32}
  - {x: 390, y: 70, radius: 18}
  - {x: 390, y: 460, radius: 18}
  - {x: 230, y: 265, radius: 18}
  - {x: 550, y: 265, radius: 18}
