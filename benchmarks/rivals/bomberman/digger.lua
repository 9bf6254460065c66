-- Digs up every brick before it looks for a fight, and bombs from afar.

local game = game --[[@as bomberman.Game]]

---@param view bomberman.View
function think(view)
  if game.burns_in { x = view.me.x, y = view.me.y } then return (game.nearest { what = "safe" } or {}).button end
  local bonus = game.nearest { what = "bonus" }
  if bonus then return bonus.button end
  local brick = game.nearest { what = "brick" }
  local target = brick or game.nearest { what = "enemy" }
  if target and target.length > (brick and 1 or view.me.power) then return target.button end
  if target and game.can_escape {} then return "bomb" end
end
