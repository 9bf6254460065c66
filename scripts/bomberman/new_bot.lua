-- A bot for Bomberman that hides, collects and digs. Try it:
--
--   cabinet run bomberman -p THIS_FILE.lua -p rookie
--
-- With `play` in place of `run` you can watch, and each save of this file takes effect at once.

local game = game --[[@as bomberman.Game]] -- lets an editor complete the queries

--- Called every 5 ticks. Return "up", "down", "left", "right" or "bomb", a list of them, or nothing.
---@param view bomberman.View
---@return string? button
function think(view)
  if game.burns_in { x = view.me.x, y = view.me.y } then -- nil when no bomb threatens this tile
    local shelter = game.nearest { what = "safe" } -- {button, length, x, y}, or nil if there is no way
    return shelter and shelter.button
  end
  if #view.bombs > 0 then return end -- sit tight

  local bonus = game.nearest { what = "bonus" }
  if bonus then return bonus.button end

  local target = game.nearest { what = "brick" } or game.nearest { what = "enemy" }
  if not target then return end
  if target.length > 1 then return target.button end
  if game.can_escape {} then return "bomb" end
end

-- Ideas: keep working while a far bomb ticks, or bomb a rival who stands in a dead end.
-- print(...) and draw.circle(x, y, 0.5) show what your bot is thinking.
