-- One table for each human, in order. A value is a key or a list of keys.
return {
  { up = "Up", down = "Down", left = "Left", right = "Right" },
  { up = "W", down = "S", left = "A", right = "D" },
  { up = "I", down = "K", left = "J", right = "L" },
  { up = "T", down = "G", left = "F", right = "H" },
}
