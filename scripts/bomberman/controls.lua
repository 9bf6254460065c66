-- One table for each human, in order. A value is a key or a list of keys.
-- Keys are physical positions under their US names; `cabinet list bomberman` shows those in force.
return {
  { up = "Up", down = "Down", left = "Left", right = "Right", bomb = "Space" },
  { up = "W", down = "S", left = "A", right = "D", bomb = "Q" },
  { up = "I", down = "K", left = "J", right = "L", bomb = "U" },
  { up = "T", down = "G", left = "F", right = "H", bomb = "R" },
  { up = "Numpad8", down = "Numpad5", left = "Numpad4", right = "Numpad6", bomb = "Numpad0" },
}
