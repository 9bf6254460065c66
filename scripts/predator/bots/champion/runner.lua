-- The champion as a mouse: play the next moves out against where the cats may be, and mind the blind edges.

local board = require "board"
local grid = require "grid"

--- How many placings of the cats are tried, and how many moves deep.
local SCENES, DEPTH = 5, 2
--- What being caught costs, against the logarithm of a mouse's ground.
local CAUGHT = 12
--- The chance that a cat which nobody has seen is on a spot in the fog.
local LURKING = 0.02
--- A cat further off than this is no threat yet.
local THREAT_RANGE = 9
--- What it costs to be in a cat's sight.
local SEEN = 0.3

local mouse = {}

--- The chance of running into an unknown cat with this step.
---@param from champion.Spot
---@param to champion.Spot
local function blindness(from, to)
  local blind = 0
  for _, spot in ipairs(board.exits(to)) do
    if not board.in_sight(from, spot) then blind = blind + LURKING end
  end
  return blind / 2
end

--- The chance that a known cat takes a mouse that steps here.
---@param to champion.Spot
---@param threats champion.Track[]
local function risk(to, threats)
  local safe = 1
  for _, threat in ipairs(threats) do
    local near = 0
    for _, spot in ipairs(board.exits(to)) do near = near + (threat.odds[spot] or 0) end
    safe = safe * (1 - near * 0.6)
  end
  return 1 - safe
end

--- The chance that a mate is in the way of this step. The lower seat has the right of way.
---@param seat integer
---@param to champion.Spot
---@param mates champion.Mate[]
local function jostle(seat, to, mates)
  local chance = 0
  for _, mate in ipairs(mates) do
    local gap = board.steps(mate.at)[to]
    chance = math.max(chance, gap == 0 and 1 or gap == 1 and (mate.seat < seat and 0.7 or 0.2) or 0)
  end
  return chance
end

---@param odds champion.Odds
---@return champion.Spot
local function draw_from(odds)
  local left, last = math.random(), 0
  for spot, chance in pairs(odds) do
    left, last = left - chance, spot
    if left <= 0 then break end
  end
  return last
end

--- The worth of a mouse's best run from here, the cats having just moved.
---@param at champion.Spot
---@param cats champion.Spot[]
---@param depth integer
---@return number
local function outlook(at, cats, depth)
  local steps, cost = board.steps(at), 0
  for _, cat in ipairs(cats) do
    if steps[cat] <= 4 and board.in_sight(at, cat) then cost = SEEN end
  end
  if depth == 0 then return math.log(1 + board.ground(at, cats)) - cost end
  local best = -CAUGHT / 2
  for _, to in ipairs(board.exits(at)) do
    local gaps, moved = board.steps(to), {}
    for index, cat in ipairs(cats) do
      if gaps[cat] <= 1 then break end
      moved[index] = board.toward(cat, to)
    end
    if #moved == #cats then best = math.max(best, outlook(to, moved, depth - 1) - CAUGHT * blindness(at, to)) end
  end
  return best - cost
end

--- How good a spot is to wait on: much ground near it, and none of that in the fog.
---@param spot champion.Spot
local function comfort(spot)
  local worth = 0
  for other, steps in pairs(board.steps(spot)) do
    if steps <= 2 and not board.in_sight(spot, other) then worth = worth - 3 end
    if steps <= 4 then worth = worth + 1 end
  end
  return worth
end

---@param view predator.View
---@param me champion.Spot
---@param tracks champion.Track[]
---@param mates champion.Mate[]
---@return champion.Spot to
function mouse.think(view, me, tracks, mates)
  local threats, scenes = {}, {}
  for _, track in ipairs(tracks) do
    if board.steps(me)[track.likeliest] <= THREAT_RANGE then threats[#threats + 1] = track end
  end
  if #threats == 0 then
    return grid.best(board.exits(me), function(to)
      return comfort(to) + (to == me and 1 or math.random()) - 100 * blindness(me, to)
    end) or me
  end
  for scene = 1, SCENES do
    scenes[scene] = {}
    for index, threat in ipairs(threats) do scenes[scene][index] = draw_from(threat.odds) end
  end
  return grid.best(board.exits(me), function(to)
    local sum = 0
    for _, cats in ipairs(scenes) do
      local moved = {}
      for index, cat in ipairs(cats) do moved[index] = board.toward(cat, to) end
      sum = sum + outlook(to, moved, DEPTH - 1)
    end
    local held_up = jostle(view.seat, to, mates) * risk(me, threats)
    return sum / SCENES - CAUGHT * (risk(to, threats) + blindness(me, to) + held_up)
  end) or me
end

return mouse
