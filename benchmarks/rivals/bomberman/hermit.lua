-- Drops no bomb, and only keeps out of the way.

local game = game --[[@as bomberman.Game]]

---@param view bomberman.View
function think(view)
  return (game.nearest { what = game.burns_in(view.me) and "safe" or "bonus" } or {}).button
end
