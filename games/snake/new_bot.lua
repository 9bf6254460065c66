-- A snake that keeps out of dead ends, and otherwise wanders.

local game = game --[[@as snake.Game]]

--- Called before each move. `view.food` lists the apples, and `view.me.body` this snake's cells, the head first.
---@param view snake.View
---@return snake.Direction?
function think(view)
  local best, most = nil, 0
  for _, move in ipairs(game.moves {}) do
    local room = game.space { x = move.x, y = move.y, limit = #view.me.body + 5 } + math.random()
    if move.is_free and room > most then best, most = move.direction, room end
  end
  return best
end
