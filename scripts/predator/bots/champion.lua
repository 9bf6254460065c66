-- Imagines a move before making it: cats squeeze a mouse's ground, and mice play the chase out.

local grid = require "grid"
local game = game --[[@as predator.Game]]

local BUTTONS = { up = { 0, -1 }, down = { 0, 1 }, left = { -1, 0 }, right = { 1, 0 } }
--- A survey stops at this many spots and calls the rest far, so a big board costs no more than a small one.
local SURVEYED, FAR = 90, 25
--- Moves for which a sighting is kept, and for which the map is.
local SIGHTING_SPAN, MAP_SPAN = { predator = 6, prey = 14 }, 200
--- A mouse plays each chase this many times, this many moves deep.
local TRIALS, DEPTH = 3, 5
--- What being caught and being seen cost a mouse.
local CAUGHT, SEEN = 100, 2

---@alias champion.Spot integer a cell's number, which is cheap to compare and to index by
---@alias champion.Track {seat: integer, at: champion.Spot, age: integer} an opponent, or a guess once it has aged

---@type predator.View, champion.Spot
local view, me
local tiles, exits_of, surveys, searched, tracks

---@param cell grid.Cell
local function spot_of(cell) return cell.y * view.width + cell.x end

---@return table<champion.Spot, string|false> buttons by where each leads; false for staying
local function exits(spot)
  if exits_of[spot] then return exits_of[spot] end
  exits_of[spot] = { [spot] = false }
  for button, step in pairs(BUTTONS) do
    local to = grid.offset(view, { x = spot % view.width, y = spot // view.width }, step[1], step[2])
    if to and tiles[to.y + 1]:sub(to.x + 1, to.x + 1) == "." then exits_of[spot][spot_of(to)] = button end
  end
  return exits_of[spot]
end

---@return table<champion.Spot, integer> steps to every other spot
local function survey(spot)
  if surveys[spot] then return surveys[spot] end
  local steps, queue = { [spot] = 0 }, { spot }
  for _, from in ipairs(queue) do
    if #queue >= SURVEYED then break end
    for to in pairs(exits(from)) do
      if not steps[to] then steps[to], queue[#queue + 1] = steps[from] + 1, to end
    end
  end
  surveys[spot] = setmetatable(steps, { __index = function() return FAR end })
  return steps
end

local function in_sight(a, b)
  local width, radius = view.width, rules.radius
  return radius == 0 or math.abs(a % width - b % width) <= radius and math.abs(a // width - b // width) <= radius
end

--- The step from a spot with the highest merit; chance settles near ties.
---@param merit fun(to: champion.Spot): number
local function best_step(from, merit)
  local best, highest = from, -math.huge
  for to in pairs(exits(from)) do
    local value = merit(to) + math.random()
    if value > highest then best, highest = to, value end
  end
  return best
end

local function toward(from, goal)
  local steps = survey(goal)
  return best_step(from, function(to) return -steps[to] end)
end

--- Takes in the messages that have the champion's own form, and gives the nearest mate's spot.
---@return champion.Spot?
local function listen()
  local steps, mates = survey(me), {}
  local function is_near(spot) return math.type(spot) == "integer" and steps[spot] < FAR end
  for _, message in ipairs(view.radio) do
    local news = type(message.value) == "table" and message.value.champion
    if type(news) == "table" and is_near(news.at) and type(news.seen) == "table" then
      mates[#mates + 1] = news.at
      for seat, at in pairs(news.seen) do
        if math.type(seat) == "integer" and is_near(at) then tracks[seat] = { seat = seat, at = at, age = 0 } end
      end
    end
  end
  return grid.best(mates, function(mate) return -steps[mate] end)
end

--- Walks the unseen opponents on, cats closer and mice away, and notes those in sight.
---@return champion.Track[] rivals the most pressing first
local function look(mate)
  local mine, theirs, rivals = survey(me), survey(mate or me), {}
  for seat, track in pairs(tracks) do
    track.age, track.at = track.age + 1, best_step(track.at, function(to)
      local drift = view.me.side == "prey" and -mine[to] or math.min(mine[to], theirs[to])
      return drift - (in_sight(me, to) and FAR or 0)
    end)
    if track.age > SIGHTING_SPAN[view.me.side] or in_sight(me, track.at) then tracks[seat] = nil end
  end
  for _, piece in ipairs(view.pieces) do
    if piece.side ~= view.me.side then tracks[piece.seat] = { seat = piece.seat, at = spot_of(piece), age = 0 } end
  end
  for _, track in pairs(tracks) do rivals[#rivals + 1] = track end
  local function remoteness(it) return mine[it.at] + theirs[it.at] + 2 * math.max(it.age, 1) + it.seat / 1000 end
  table.sort(rivals, function(a, b) return remoteness(a) < remoteness(b) end)
  return rivals
end

--- How well off a mouse is: the spots that it reaches before either cat, its lead, and how bunched they are.
local function freedom(mouse, cat, mate)
  local steps, mine, theirs, ground = survey(mouse), survey(cat), survey(mate), 0
  for spot, run in pairs(steps) do
    if run < mine[spot] and run < theirs[spot] then ground = ground + 1 end
  end
  return ground + 2 * (steps[cat] + steps[mate]) - 2 * math.min(mine[mate], 5)
end

--- A cat imagines each step against each flight of the mouse, and expects the wiser flights.
---@param quarry champion.Track
local function pounce(quarry, mate)
  local now, chase = quarry.age == 0 and game.imagine(), toward(me, quarry.at)
  local mate_to = mate and best_step(mate, function(to) return -freedom(quarry.at, chase, to) end)
  return best_step(me, function(to)
    local total, weights = 0, 0
    for flight, button in pairs(exits(quarry.at)) do
      local weight, sim = 4 ^ math.min(survey(flight)[me], survey(flight)[mate or me]), now and now:copy()
      if sim then sim:step { [view.seat] = exits(me)[to] or nil, [quarry.seat] = button or nil } end
      local left = sim and not sim:alive(quarry.seat) and -CAUGHT or freedom(flight, to, mate_to or to)
      total, weights = total + weight * left, weights + weight
    end
    return -total / weights
  end)
end

--- With no quarry, a cat heads for near ground that has long gone unseen, and leaves a mate its own side.
local function hunt(quarry, mate)
  local goal, highest = me, 0
  for spot, walk in pairs(survey(me)) do
    if in_sight(me, spot) or mate and in_sight(mate, spot) then searched[spot] = view.tick end
    local merit = (view.tick - (searched[spot] or -30) + math.random()) / (walk + 3)
    if mate and survey(mate)[spot] < walk then merit = merit / 2 end
    if merit > highest then goal, highest = spot, merit end
  end
  return quarry and pounce(quarry, mate) or toward(me, goal)
end

--- The worth of a mouse's best run, with the cats on `a` and `b` heading for where they last saw it.
local function escape(at, from, a, b, last_seen, depth)
  local cost = (in_sight(a, at) or in_sight(b, at)) and SEEN or 0
  if depth == 1 then return math.min(survey(a)[at], survey(b)[at], 6) / 2 - 2 * cost end
  last_seen = cost > 0 and at or last_seen
  local a_to, b_to, best = toward(a, last_seen), toward(b, last_seen), -CAUGHT - 5 * depth
  for to in pairs(exits(at)) do
    local is_safe = to ~= a_to and to ~= b_to and (to ~= a or a_to ~= at) and (to ~= b or b_to ~= at)
    if is_safe and to ~= at and to ~= from then
      best = math.max(best, escape(to, at, a_to, b_to, last_seen, depth - 1))
    end
    if best > -SEEN and depth < DEPTH then break end -- good enough, this far ahead
  end
  return best - cost
end

--- One chase that starts with a step. An imagined round settles that move, if a cat is in sight.
---@param cats champion.Track[]
local function trial(now, to, cats)
  local buttons, spots, sim = { [view.seat] = exits(me)[to] or nil }, {}, now and now:copy()
  for i, cat in ipairs { cats[1], cats[2] } do
    spots[i] = toward(cat.at, me)
    if cat.age == 0 then buttons[cat.seat] = exits(cat.at)[spots[i]] or nil end
  end
  if sim then sim:step(buttons) end
  if sim and not sim:alive() then return -2 * CAUGHT end
  return escape(sim and spot_of(sim:view().me) or to, me, spots[1], spots[2] or spots[1], me, DEPTH)
end

--- A mouse takes the step whose chases go best, and rests where there is room to run.
---@param cats champion.Track[]
local function flee(cats)
  local now = cats[1] and cats[1].age == 0 and game.imagine()
  return best_step(me, function(to)
    local merit = 0
    for _, steps in pairs(survey(to)) do merit = merit + (steps <= 4 and 1 or 0) end
    if not cats[1] then return 2 * merit + (to == me and 1 or 0) end
    for _ = 1, TRIALS do merit = merit + 5 * trial(now, to, cats) end
    return merit
  end)
end

---@param latest predator.View
---@return string? button
function think(latest)
  view = latest
  if view.tick == 0 or not tracks then searched, tracks = {}, {} end
  if view.tick % MAP_SPAN == 0 or not tiles then tiles, exits_of, surveys = game.tiles {}, {}, {} end
  me = spot_of(view.me)
  local mate, is_cat, seen = listen(), view.me.side == "predator", {}
  local rivals = look(is_cat and mate)
  local goal = is_cat and hunt(rivals[1], mate) or flee(rivals)
  for _, rival in ipairs { rivals[1], rivals[2] } do seen[rival.seat] = rival.age == 0 and rival.at or nil end
  radio.send { champion = { at = goal, seen = seen } }
  return exits(me)[goal] or nil
end
