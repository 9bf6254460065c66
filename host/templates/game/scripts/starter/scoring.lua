-- A point for each coin.

local settings = options { target = 40 } -- the points that end the match

---@param event { seat: integer }
function on.coin(event)
  score.add(event.seat, 1)
  if score.get(event.seat) >= settings.target then finish() end
end
