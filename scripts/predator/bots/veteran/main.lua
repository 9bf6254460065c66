-- Remembers what it saw, shares it by radio, and looks ahead: cats cut a mouse off, mice keep a way out.

local cat = require "cat"
local memory = require "memory"
local mouse = require "mouse"

---@type string? a mod may change it
local side

---@param view predator.View
---@return string? button
function think(view)
  if view.tick == 0 or view.me.side ~= side then
    side = view.me.side
    memory.reset()
    cat.reset()
  end
  local opponents, mates = memory.update(view)
  if view.me.side == "predator" then return cat.think(view, opponents, mates) end
  return mouse.think(view, opponents)
end
