-- One table for each human, in order. A value is a key or a list of keys.
-- Keys are physical positions under their US names; `cabinet list cervi` shows those in force.
return {
  { left = "N", right = "M" },
  { left = "1", right = "2" },
  { left = "[", right = "]" },
  { left = "S", right = "D" },
  { left = "Numpad1", right = "Numpad2" },
  { left = "Numpad+", right = "Numpad-" },
  { left = "Left", right = "Right" },
  { left = "6", right = "7" },
  pad = { left = { "Left", "LeftShoulder", "LeftTrigger" }, right = { "Right", "RightShoulder", "RightTrigger" } },
}
