-- Keeps odds on where each unseen opponent is. Cats share out the search and shrink a mouse's ground; mice keep theirs.

local board = require "board"
local cat = require "hunter"
local mouse = require "runner"
local tracking = require "tracking"

---@type string? a mod may change it
local side

function on.round_start() side = nil end

---@param view predator.View
---@return string? button
function think(view)
  board.update(view, side == nil)
  if view.me.side ~= side then
    side = view.me.side
    tracking.reset()
    cat.reset()
  end
  local me = board.spot_of(view.me)
  local tracks, mates = tracking.update(view, me)
  local to, goal
  if side == "predator" then
    to, goal = cat.think(view, me, tracks, mates)
  else
    to = mouse.think(view, me, tracks, mates)
  end
  tracking.tell(view, me, to, goal)
  return board.button(me, to)
end
