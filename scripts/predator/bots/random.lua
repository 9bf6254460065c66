-- Takes any open step, by chance alone.

local game = game --[[@as predator.Game]]

---@return string? button
function think()
  local moves = game.moves {}
  if #moves > 0 then return moves[math.random(#moves)].button end
end
