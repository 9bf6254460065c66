-- The veteran as a cat: search, then close in on a mouse from the side that its mates leave open.

local grid = require "grid"
local game = game --[[@as predator.Game]]

local HUNT_COLOR, SEARCH_COLOR = 0xff5f56, 0x9fd0ff
--- How far away it looks for somewhere to search, and how many places it compares.
local SEARCH_RANGE, SEARCH_SAMPLES = 6, 12
--- Searched ground is remembered in squares of this side.
local PATCH = 3
--- A mate farther from a mouse than this is no help in catching it.
local PACK_RANGE = 10
--- Within this many steps of a mouse it starts to corner it.
local CHASE = 5
--- A mouse's ground is counted this many steps out.
local HORIZON = 4
--- How much of that ground a step nearer is worth.
local NEARER = 0.7
--- How much of it is left to chance, or a mouse could keep up one dance for ever.
local CHANCE = 2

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

--- The step that leaves the mouse the fewest cells to reach before any cat. That spreads the pack round it.
---@param view predator.View
---@param quarry grid.Cell
---@param mates grid.Cell[]
---@return string? button
local function corner(view, quarry, mates)
  local cells, ground, runs = grid.around(view, quarry, HORIZON), {}, {}
  local mouse_steps = game.distances { from = { quarry }, to = cells }
  local mate_steps = game.distances { from = mates, to = cells }
  for i, cell in ipairs(cells) do
    local run = mouse_steps[i]
    if run and run <= HORIZON and run < (mate_steps[i] or math.huge) then
      ground[#ground + 1], runs[#runs + 1] = cell, run
    end
  end
  local moves, least, button = game.moves {}, math.huge, nil
  for i, gap in pairs(game.distances { from = { quarry }, to = moves }) do
    local cost = NEARER * gap + CHANCE * math.random()
    for j, walk in pairs(game.distances { from = { moves[i] }, to = ground }) do
      if runs[j] <= walk then cost = cost + 1 end
    end
    if cost < least then least, button = cost, moves[i].button end
  end
  return button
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
  local is_near = grid.distance(view, view.me, quarry) <= CHASE
  return is_near and corner(view, quarry, mates) or head_for(view, quarry, HUNT_COLOR) or search(view)
end

return cat
