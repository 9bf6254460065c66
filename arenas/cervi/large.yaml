# An open field with room for six.
width: 1000
height: 680
