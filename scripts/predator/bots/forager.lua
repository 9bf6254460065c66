-- Made for the meadow: a mouse grazes and runs from the cats that it notices, and a cat stalks the nearest mouse.

local grid = require "grid"
local game = game --[[@as predator.Game]]

local o = options {
  wariness = 0.1, -- the chance that a mouse notices a cat in sight, at each move
  focus = 0.5, -- the chance that a cat goes for a mouse in sight
}

---@type string?
local heading

---@param view predator.View
---@param cell grid.Cell
local function has_grass(view, cell)
  local rows = view.layers and view.layers.grass
  return rows and rows[cell.y + 1]:sub(cell.x + 1, cell.x + 1) == "g"
end

---@param view predator.View
---@return string? button
function think(view)
  local me = view.me
  local is_mouse = me.side == "prey"
  local opponent = grid.best(view.pieces, function(piece)
    if piece.side ~= me.side then return -grid.distance(view, me, piece) end
  end)
  if math.random() > (is_mouse and o.wariness or o.focus) then opponent = nil end

  local best = grid.best(game.moves(opponent and { x = opponent.x, y = opponent.y } or {}), function(move)
    local flight = (is_mouse and 4 or -4) * (move.distance or 0)
    local hunger = is_mouse and has_grass(view, move) and 2 or 0
    return flight + hunger + math.random() + (move.button == heading and 0.4 or 0)
  end)
  heading = best and best.button
  return heading
end
