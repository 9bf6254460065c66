# A walled court with four gates, and a lane around it.
width: 1000
height: 680
walls:
  # The court's corners, clockwise from the top left.
  - {x: 130, y: 100, width: 270, height: 12}
  - {x: 130, y: 100, width: 12, height: 160}
  - {x: 600, y: 100, width: 270, height: 12}
  - {x: 858, y: 100, width: 12, height: 160}
  - {x: 600, y: 568, width: 270, height: 12}
  - {x: 858, y: 420, width: 12, height: 160}
  - {x: 130, y: 568, width: 270, height: 12}
  - {x: 130, y: 420, width: 12, height: 160}
  # A post in each side gate.
  - {x: 136, y: 340, radius: 14}
  - {x: 864, y: 340, radius: 14}
