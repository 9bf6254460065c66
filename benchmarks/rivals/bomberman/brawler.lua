-- Hides when it must, and otherwise bombs whatever is next to it, enemies first.

local game = game --[[@as bomberman.Game]]

---@param view bomberman.View
function think(view)
  if game.burns_in { x = view.me.x, y = view.me.y } then return (game.nearest { what = "safe" } or {}).button end
  local target = game.nearest { what = "bonus" }
  if target then return target.button end
  target = game.nearest { what = "enemy" } or game.nearest { what = "brick" }
  if target and target.length > 1 then return target.button end
  if target and game.can_escape {} then return "bomb" end
end
