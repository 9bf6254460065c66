-- Runs at the nearest mouse or from the nearest cat, and forgets it as soon as it is out of sight.

local grid = require "grid"
local game = game --[[@as predator.Game]]

--- How often it dithers and wanders off, with an opponent in plain sight.
local DITHER = 0.05

---@type string?
local heading

--- Mostly keeps straight on.
---@param moves predator.Move[]
---@return predator.Move?
local function wander(moves)
  return grid.best(moves, function(move) return math.random() + (move.button == heading and 0.4 or 0) end)
end

---@param view predator.View
---@return string? button
function think(view)
  local me = view.me
  local opponent = grid.best(view.pieces, function(piece)
    if piece.side ~= me.side then return -grid.distance(view, me, piece) end
  end)

  local move
  if opponent and math.random() > DITHER then
    local sign = me.side == "prey" and 1 or -1
    local moves = game.moves { x = opponent.x, y = opponent.y }
    move = grid.best(moves, function(step) return sign * (step.distance or 0) + math.random() end)
  elseif me.side == "predator" or opponent then
    move = wander(game.moves {}) -- a mouse that sees no cat sits still instead
  end
  heading = move and move.button
  return heading
end
