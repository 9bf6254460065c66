-- Heads for the nearest apple, and looks only one cell ahead.

local game = game --[[@as snake.Game]]

---@param view snake.View
---@return snake.Direction?
function think(view)
  local best, nearest = nil, math.huge
  for _, move in ipairs(game.moves {}) do
    local distance = 1000
    for _, apple in ipairs(view.food) do
      distance = math.min(distance, math.abs(apple.x - move.x) + math.abs(apple.y - move.y))
    end
    distance = distance + math.random()
    if move.is_free and distance < nearest then best, nearest = move.direction, distance end
  end
  return best
end
