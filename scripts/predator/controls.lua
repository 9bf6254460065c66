-- One table for each human, in order. A value is a key or a list of keys.
-- Keys are physical positions under their US names; `cabinet list predator` shows those in force.
return {
  { up = "Up", down = "Down", left = "Left", right = "Right" },
  { up = "W", down = "S", left = "A", right = "D" },
  { up = "I", down = "K", left = "J", right = "L" },
  { up = "T", down = "G", left = "F", right = "H" },
  { up = "Numpad8", down = "Numpad5", left = "Numpad4", right = "Numpad6" },
}
