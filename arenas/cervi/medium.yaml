# An open field with room for four.
width: 780
height: 530
