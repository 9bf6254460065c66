# The smallest traditional field: close quarters.
width: 600
height: 410
