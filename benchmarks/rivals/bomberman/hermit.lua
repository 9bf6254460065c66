-- Drops no bomb, and only keeps out of the way.

local game = game --[[@as bomberman.Game]]

---@param view bomberman.View
function think(view)
  local is_in_danger = game.burns_in { x = view.me.x, y = view.me.y }
  return (game.nearest { what = is_in_danger and "safe" or "bonus" } or {}).button
end
