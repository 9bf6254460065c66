-- Looks a short way ahead, and turns to the more open side when something is there.

local game = game --[[@as cervi.Game]]

local turning

---@param view cervi.View
---@return string? button
function think(view)
  local range = 3 * view.me.radius
  local free = game.rays { angles = { -0.9, -0.25, 0, 0.25, 0.9 }, range = range }
  if math.min(free[2], free[3], free[4]) >= 0.8 * range then
    turning = nil
  elseif not turning then
    -- Keep to one side until the way is clear: dithering ends in the wall.
    turning = free[1] + free[2] > free[4] + free[5] and "left" or "right"
  end
  return turning
end
