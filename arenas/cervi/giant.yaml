# The largest traditional field: long rounds.
width: 1580
height: 1100
