-- The veteran as a mouse: keep out of a cat's reach, and keep as much ground as possible.

local grid = require "grid"
local ground = require "ground"

local THREAT_COLOR, ESCAPE_COLOR = 0xff5f56, 0x7fe6a8
--- Moves for which a cat that has gone out of sight still counts.
local WARY = 3

local mouse = {}

--- The cats that matter, and those of them that are in sight now.
---@param view predator.View
---@param cats veteran.Sighting[]
---@return veteran.Sighting[] threats
---@return veteran.Sighting[] in_sight
local function assess(view, cats)
  local threats, in_sight = {}, {}
  for _, cat in ipairs(cats) do
    if view.tick - cat.tick <= WARY and grid.distance(view, view.me, cat) <= 2 * ground.REACH then
      threats[#threats + 1] = cat
      if cat.tick == view.tick then in_sight[#in_sight + 1] = cat end
      draw.circle(cat.x, cat.y, 0.6, THREAT_COLOR)
    end
  end
  return threats, in_sight
end

--- The steps to the nearest edge, past which a mouse is blind.
---@param view predator.View
---@param cell grid.Cell
local function margin(view, cell)
  return math.min(cell.x, cell.y, view.width - 1 - cell.x, view.height - 1 - cell.y)
end

---@param view predator.View
---@param cats veteran.Sighting[]
---@return string? button
function mouse.think(view, cats)
  local threats, in_sight = assess(view, cats)
  -- With no cat about, it only now and then looks for a roomier spot.
  if #threats == 0 and view.tick % 4 ~= view.seat % 4 then return nil end

  local cells = ground.near(view, view.me)
  local cat_steps = ground.steps(threats, cells)
  local choice = grid.best(ground.choices(view), function(step)
    local my_steps, room = ground.steps({ step }, cells), 0
    for i, steps in ipairs(my_steps) do
      if steps + 1 < cat_steps[i] then room = room + 1 / (steps + 1) end
    end
    local in_reach = ground.steps(in_sight, { step })[1] <= 1
    return room + math.min(margin(view, step), 2) + math.random() / 2 - (in_reach and 100 or 0)
  end)
  if not choice then return nil end
  draw.line(view.me.x, view.me.y, choice.x, choice.y, ESCAPE_COLOR)
  return choice.button
end

return mouse
