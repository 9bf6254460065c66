-- The veteran as a cat: search, run to a sighting, then take away the mouse's ground.

local grid = require "grid"
local ground = require "ground"
local game = game --[[@as predator.Game]]

local HUNT_COLOR, SEARCH_COLOR = 0xff5f56, 0x9fd0ff
--- How far away it looks for somewhere to search, and how many places it compares.
local SEARCH_RANGE, SEARCH_SAMPLES = 10, 12
--- Searched ground is remembered in squares of this side.
local PATCH = 3

local cat = {}

---@type grid.Cell?
local waypoint
---@type table<integer, integer> the tick of the latest visit, by patch
local visited = {}

function cat.reset()
  waypoint, visited = nil, {}
end

---@param view predator.View
---@param cell grid.Cell
local function patch_of(view, cell)
  return cell.y // PATCH * view.width + cell.x // PATCH
end

--- A nearby place that has gone long without a visit.
---@param view predator.View
---@return grid.Cell?
local function choose_waypoint(view)
  local samples = {}
  for _ = 1, SEARCH_SAMPLES do
    local dx, dy = math.random(-SEARCH_RANGE, SEARCH_RANGE), math.random(-SEARCH_RANGE, SEARCH_RANGE)
    samples[#samples + 1] = grid.offset(view, view.me, dx, dy)
  end
  return grid.best(samples, function(cell)
    local way = game.path(cell)
    if way and way.button then return -(visited[patch_of(view, cell)] or -100) - way.length end
  end)
end

---@param view predator.View
---@param goal grid.Cell?
---@param color integer
---@return string? button
local function head_for(view, goal, color)
  if not goal then return nil end
  draw.line(view.me.x, view.me.y, goal.x, goal.y, color)
  local way = game.path { x = goal.x, y = goal.y }
  return way and way.button
end

---@param view predator.View
---@return string? button
local function search(view)
  local button = head_for(view, waypoint, SEARCH_COLOR)
  if button then return button end
  waypoint = choose_waypoint(view)
  return head_for(view, waypoint, SEARCH_COLOR)
end

--- The mouse that is nearest to the whole pack, so that every cat picks the same one.
---@param view predator.View
---@param mice veteran.Sighting[]
---@param mates grid.Cell[]
---@return veteran.Sighting?
local function choose_quarry(view, mice, mates)
  return grid.best(mice, function(mouse)
    local effort = grid.distance(view, view.me, mouse) + 2 * (view.tick - mouse.tick) + mouse.seat / 1000
    for _, mate in ipairs(mates) do
      effort = effort + math.min(grid.distance(view, mate, mouse), 2 * ground.REACH)
    end
    return -effort
  end)
end

--- The step that leaves the mouse the least ground, beyond what the rest of the pack covers.
---@param view predator.View
---@param quarry veteran.Sighting
---@param mates grid.Cell[]
---@return string? button
local function close_in(view, quarry, mates)
  local pack = {}
  for _, mate in ipairs(mates) do
    if grid.distance(view, mate, quarry) <= 2 * ground.REACH then pack[#pack + 1] = mate end
  end
  local cells, mouse_steps = ground.near(view, quarry)
  local pack_steps = ground.steps(pack, cells)
  local choice = grid.best(ground.choices(view), function(step)
    local my_steps, left, gap = ground.steps({ step }, cells), 0, 0
    for i, steps in ipairs(mouse_steps) do
      local arrival = math.max(steps, 1)
      if arrival < math.min(my_steps[i] + 1, pack_steps[i]) then left = left + 1 / arrival end
      if steps == 0 then gap = math.min(my_steps[i], 100) end
    end
    -- A little chance breaks the dances that a mouse could keep up for ever.
    return 1.5 * math.random() - left - gap
  end)
  draw.line(view.me.x, view.me.y, quarry.x, quarry.y, HUNT_COLOR)
  return choice and choice.button
end

---@param view predator.View
---@param mice veteran.Sighting[]
---@param mates grid.Cell[]
---@return string? button
function cat.think(view, mice, mates)
  visited[patch_of(view, view.me)] = view.tick
  local quarry = choose_quarry(view, mice, mates)
  if not quarry then return search(view) end

  waypoint = nil
  draw.circle(quarry.x, quarry.y, 0.6, HUNT_COLOR)
  draw.text(quarry.x, quarry.y - 0.8, "quarry", HUNT_COLOR)
  local at_hand = view.tick - quarry.tick <= 1 and grid.distance(view, view.me, quarry) <= ground.REACH + 1
  if at_hand then return close_in(view, quarry, mates) end
  return head_for(view, quarry, HUNT_COLOR) or search(view)
end

return cat
