# A Cervi arena. Sizes are in pixels; x grows right and y down, from the top left corner.

# Each side is 100 to 4096.
width: 780
height: 530

# Walls are optional. Worms start between a third and two thirds of the way
# from the centre to the edge, or around the centre, so leave room there.
walls:
  # A rectangle: its top left corner and its size.
  - {x: 60, y: 60, width: 140, height: 12}
  # A circle: its centre and its radius.
  - {x: 670, y: 430, radius: 36}
