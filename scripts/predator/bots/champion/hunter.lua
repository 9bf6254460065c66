-- The champion as a cat: search where most is unseen, then plan the whole pack's move and play its own part.

local board = require "board"
local grid = require "grid"
local game = game --[[@as predator.Game]]

--- A catch is worth this much of a mouse's ground, and a step nearer this much.
local CATCH, NEARER = 30, 0.4
--- The pack plans together within this many steps of a mouse.
local PACK_RANGE = 9
--- A mouse can outrun a pack round the edges for ever. After so many steps one way, a cat stays behind to meet it.
local LONG_RUN = 4
--- How many of a mouse's likeliest next spots are weighed.
local FLIGHTS = 6
--- The spots that are weighed as lookouts, and the moves after which searched ground is as good as new.
local LOOKOUTS, STALE = 300, 120
--- What setting out costs, in steps. The higher, the further it goes for a better lookout.
local OVERHEAD = 3
--- How much more the lookout that it has set out for counts, or two cats could swap theirs for ever.
local RESOLVE = 3

---@alias champion.Flight {from: champion.Spot, to: champion.Spot, chance: number}

local cat = {}

---@type table<champion.Spot, integer> the tick at which each was last seen
local searched = {}

---@type table<champion.Spot, champion.Spot[]>
local windows = {}

--- Its latest step in a chase, and how many like it came just before.
local heading, run = nil, 0

---@type champion.Spot?
local goal

function cat.reset() searched, windows, run, goal = {}, {}, 0, nil end

--- The floor in sight from a spot, as far as is worth counting.
---@param view predator.View
---@param spot champion.Spot
---@return champion.Spot[]
local function window(view, spot)
  if windows[spot] then return windows[spot] end
  local cell, reach, spots = board.cell_of(spot), math.min(view.radius, 2), {}
  for y = cell.y - reach, cell.y + reach do
    for x = cell.x - reach, cell.x + reach do
      if board.is_floor(x, y) then spots[#spots + 1] = y * view.width + x end
    end
  end
  windows[spot] = spots
  return spots
end

--- The lookout that shows the most stale ground for the walk, apart from what the mates are about to see.
---@param view predator.View
---@param me champion.Spot
---@param mates champion.Mate[]
---@return champion.Spot
local function choose_lookout(view, me, mates)
  local staleness = setmetatable({}, {
    __index = function(known, spot)
      known[spot] = searched[spot] and math.min((view.tick - searched[spot]) / STALE, 1) ^ 2 or 1
      return known[spot]
    end,
  })
  for _, mate in ipairs(mates) do
    -- Of two cats with one goal, the lower seat keeps it.
    local is_taken = mate.goal and (mate.seat < view.seat or not goal or not board.in_sight(goal, mate.goal))
    for _, spot in ipairs(is_taken and window(view, mate.goal) or {}) do staleness[spot] = 0 end
  end
  local steps, order = board.survey(me, LOOKOUTS)
  return grid.best(order, function(lookout)
    local walk, spots, gain = steps[lookout], window(view, lookout), 0
    if walk == 0 then return nil end
    for index = 1, #spots do gain = gain + staleness[spots[index]] end
    for _, mate in ipairs(mates) do
      if board.steps(mate.at)[lookout] < walk then gain = gain / 2 end
    end
    return gain * (lookout == goal and RESOLVE or 1 + math.random() / 10) / (walk + OVERHEAD)
  end) or me
end

--- Where a mouse may go next. It is thought to like ground, and to stay out of a cat's reach.
---@param quarry champion.Track
---@param cats champion.Spot[]
---@return champion.Flight[]
local function flights_of(quarry, cats)
  local flights, by_spot = {}, {}
  for from, chance in pairs(quarry.odds) do
    local exits, weights, total = board.exits(from), {}, 0
    for index, to in ipairs(chance >= quarry.odds[quarry.likeliest] / 3 and exits or {}) do
      local gap = board.FAR
      for _, at in ipairs(cats) do gap = math.min(gap, board.steps(at)[to]) end
      weights[index] = gap == 0 and 0.1 or gap == 1 and 0.5 or (2 + board.ground(to, cats)) * math.min(gap, 4)
      total = total + weights[index]
    end
    for index, weight in ipairs(weights) do
      local to = exits[index]
      if not by_spot[to] then
        by_spot[to] = { from = from, to = to, chance = 0 }
        flights[#flights + 1] = by_spot[to]
      end
      by_spot[to].chance = by_spot[to].chance + chance * weight / total
    end
  end
  table.sort(flights, function(a, b) return a.chance > b.chance end)
  return table.move(flights, 1, FLIGHTS, 1, {})
end

--- How well off the mouse can expect to be when the cats have moved.
---@param flights champion.Flight[]
---@param cats champion.Spot[]
---@param moved champion.Spot[]
local function freedom(flights, cats, moved)
  local sum = 0
  for _, flight in ipairs(flights) do
    local steps, worth = board.steps(flight.to), board.ground(flight.to, moved)
    for index, to in ipairs(moved) do
      if to == flight.to or (to == flight.from and cats[index] == flight.to) then
        worth = -CATCH
        break
      end
      worth = worth + NEARER * steps[to]
    end
    sum = sum + flight.chance * worth
  end
  return sum
end

--- Each cat in turn betters its move, given the others'. All reckon alike, so their plans mostly agree.
---@param quarry champion.Track
---@param cats champion.Spot[] in the order of their seats
---@return champion.Spot[] moved
local function plan_pounce(quarry, cats)
  local flights, moved = flights_of(quarry, cats), { table.unpack(cats) }
  for _ = 1, math.min(#cats, 2) do
    for index, from in ipairs(cats) do
      moved[index] = grid.best(board.exits(from), function(to)
        for other, taken in ipairs(moved) do
          if other ~= index and taken == to then return nil end
        end
        moved[index] = to
        return math.random() / 2 - freedom(flights, cats, moved)
      end) or from
    end
  end
  return moved
end

---@param me champion.Spot
---@param spot champion.Spot
---@return champion.Spot
local function walk_to(me, spot)
  local way = game.path(board.cell_of(spot))
  return grid.best(board.exits(me), function(to) return way and board.button(me, to) == way.button and 1 or nil end)
    or board.toward(me, spot)
end

---@param view predator.View
---@param me champion.Spot
---@param tracks champion.Track[]
---@param mates champion.Mate[]
---@return champion.Spot to
---@return champion.Spot? lookout
function cat.think(view, me, tracks, mates)
  local team = { { seat = view.seat, at = me, from = me }, table.unpack(mates) }
  table.sort(team, function(a, b) return a.seat < b.seat end)
  for _, member in ipairs(team) do
    for _, spot in ipairs(member.from and window(view, member.from) or {}) do searched[spot] = view.tick end
  end

  local quarry = grid.best(tracks, function(track)
    local effort = 2 * math.max(track.age, 1) + track.seat / 1000
    for _, member in ipairs(team) do effort = effort + board.steps(member.at)[track.likeliest] end
    return -effort
  end)
  goal = not quarry and choose_lookout(view, me, mates) or nil
  if not quarry then return walk_to(me, goal or me), goal end

  local cats, mine = {}, nil
  for _, member in ipairs(team) do
    if board.steps(member.at)[quarry.likeliest] <= PACK_RANGE then cats[#cats + 1] = member.at end
    if member.seat == view.seat and cats[#cats] == me then mine = #cats end
  end
  local to = mine and plan_pounce(quarry, cats)[mine] or walk_to(me, quarry.likeliest)
  local button, steps = board.button(me, to), board.steps(quarry.likeliest)
  heading, run = button, button == heading and run + 1 or 0
  local is_spare = mine and #cats > 1 and grid.best(cats, function(at) return steps[at] end) == me
  return is_spare and rules.wrap and run >= LONG_RUN and steps[to] < steps[me] and steps[me] > 1 and me or to
end

return cat
