-- The veteran as a cat: search, then chase a mouse, or cut it off if a mate is chasing it already.

local grid = require "grid"
local game = game --[[@as predator.Game]]

local HUNT_COLOR, SEARCH_COLOR = 0xff5f56, 0x9fd0ff
--- How far away it looks for somewhere to search, and how many places it compares.
local SEARCH_RANGE, SEARCH_SAMPLES = 6, 12
--- Searched ground is remembered in squares of this side.
local PATCH = 3
--- A mate farther from a mouse than this is no help in catching it.
local PACK_RANGE = 10
--- A mate within this many steps of a mouse is chasing it.
local CHASE = 4
--- How many steps ahead of a chased mouse it looks for an ambush.
local LEAD = 2
--- This near to a mouse, every cat goes straight for it.
local POUNCE = 2

local cat = {}

---@type grid.Cell?
local waypoint
---@type number the steps that were left to the waypoint at the last move
local steps_left = math.huge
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
---@return number length
local function head_for(view, goal, color)
  local way = goal and game.path { x = goal.x, y = goal.y }
  if not (goal and way) then return nil, math.huge end
  draw.line(view.me.x, view.me.y, goal.x, goal.y, color)
  return way.button, way.length
end

--- Of equally short ways it takes any, or a mouse could keep up one dance for ever.
---@param view predator.View
---@param goal grid.Cell
---@return string? button
local function close_in(view, goal)
  draw.line(view.me.x, view.me.y, goal.x, goal.y, HUNT_COLOR)
  local moves, best, button = game.moves {}, math.huge, nil
  for i, steps in ipairs(game.distances { from = { goal }, to = moves }) do
    local length = steps + math.random()
    if length < best then best, button = length, moves[i].button end
  end
  return button
end

--- Gives up a waypoint that comes no nearer, or two cats could dodge each other for ever.
---@param view predator.View
---@return string? button
local function search(view)
  local button, length = head_for(view, waypoint, SEARCH_COLOR)
  if not button or length >= steps_left then
    waypoint = choose_waypoint(view)
    button, length = head_for(view, waypoint, SEARCH_COLOR)
  end
  steps_left = length
  return button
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
      effort = effort + math.min(grid.distance(view, mate, mouse), PACK_RANGE)
    end
    return -effort
  end)
end

--- The mate that is closest on the mouse's heels, unless this cat should chase it itself.
---@param view predator.View
---@param quarry grid.Cell
---@param mates grid.Cell[]
---@return grid.Cell?
local function find_chaser(view, quarry, mates)
  local my_gap = grid.distance(view, view.me, quarry)
  if my_gap <= POUNCE or my_gap > 2 * PACK_RANGE then return nil end
  return grid.best(mates, function(mate)
    local gap = grid.distance(view, mate, quarry)
    if gap < my_gap and gap <= CHASE then return -gap end
  end)
end

--- Where to meet a mouse that flees the chaser: where it keeps its lead, well ahead of it, and near this cat.
---@param view predator.View
---@param quarry grid.Cell
---@param chaser grid.Cell
---@return grid.Cell?
local function choose_ambush(view, quarry, chaser)
  local cells = grid.around(view, quarry, LEAD)
  local function steps_from(piece) return game.distances { from = { piece }, to = cells } end
  local mouse_steps, chaser_steps, my_steps = steps_from(quarry), steps_from(chaser), steps_from(view.me)
  local ambush, best = nil, -math.huge
  for i, cell in ipairs(cells) do
    local run, chase, walk = mouse_steps[i], chaser_steps[i], my_steps[i]
    if run and chase and walk and run <= LEAD and run < chase and walk > 0 then
      local merit = 3 * (chase - run) + 1.2 * run - walk
      if merit > best then ambush, best = cell, merit end
    end
  end
  return ambush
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
  local chaser = find_chaser(view, quarry, mates)
  local goal = chaser and choose_ambush(view, quarry, chaser) or quarry
  local is_near = grid.distance(view, view.me, goal) <= CHASE
  return is_near and close_in(view, goal) or head_for(view, goal, HUNT_COLOR) or search(view)
end

return cat
