-- What a lobby sets, unless people choose otherwise.
return {
  rules = { shuffle_starts = true }, -- one start may be better than another, and friends keep their seats
}
