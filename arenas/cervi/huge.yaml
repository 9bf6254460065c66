# An open field with room for eight.
width: 1250
height: 930
