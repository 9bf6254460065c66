-- The odds on where each opponent is, from what this bot and its team have seen and failed to see.

local board = require "board"

--- Moves for which an unseen opponent is followed, and the least odds that are kept.
local SPAN, LEAST = { predator = 10, prey = 10 }, 0.02
--- How much likelier a cat is to step nearer than not, and a mouse further off.
local CHASE, FLIGHT = 3, 3
--- After this many moves out of sight, a cat has lost the trail.
local TRAIL = 6
--- The most mates and opponents that are heeded, which bounds the work in a crowd.
local HEEDED = 4

---@alias champion.Odds table<champion.Spot, number>
---@alias champion.Track {seat: integer, odds: champion.Odds, likeliest: champion.Spot, age: integer}
---@alias champion.Mate {seat: integer, at: champion.Spot, from: champion.Spot?, goal: champion.Spot?}

local tracking = {}

---@type table<integer, champion.Track>
local tracks = {}
local prey_left = 0

function tracking.reset() tracks = {} end

---@param seat integer
---@param spot champion.Spot
local function sight(seat, spot) tracks[seat] = { seat = seat, odds = { [spot] = 1 }, likeliest = spot, age = 0 } end

--- The nearest few.
---@generic T
---@param by_seat table<integer, T>
---@param remoteness fun(item: T): number
---@return T[]
local function nearest(by_seat, remoteness)
  local seats, keys, items = {}, {}, {}
  for seat, item in pairs(by_seat) do seats[#seats + 1], keys[seat] = seat, remoteness(item) + seat / 1000 end
  table.sort(seats, function(a, b) return keys[a] < keys[b] end)
  for index = 1, math.min(#seats, HEEDED) do items[index] = by_seat[seats[index]] end
  return items
end

--- A team-mate may be any bot, so only messages in the champion's own form count.
---@param view predator.View
---@param steps table<champion.Spot, integer> from this bot
---@return table<integer, champion.Mate>
local function listen(view, steps)
  local mates, is_crowd = {}, #view.radio > 2 * HEEDED
  local function spot_in(value)
    return math.type(value) == "integer" and value >= 0 and value < view.width * view.height and value or nil
  end
  for _, message in ipairs(view.radio) do
    local news = type(message.value) == "table" and message.value.champion ---@type any
    local at = type(news) == "table" and type(news.seen) == "table" and spot_in(news.to)
    if at and not (is_crowd and steps[at] == board.FAR) then
      mates[message.seat] = { seat = message.seat, at = at, from = spot_in(news.from), goal = spot_in(news.goal) }
      for seat, spot in pairs(news.seen) do
        if math.type(seat) == "integer" and spot_in(spot) then sight(seat, spot) end
      end
    end
  end
  return mates
end

--- Rules out the spots where the opponent would have been seen, and says whether any is left.
---@param track champion.Track
---@param watchers champion.Spot[]
local function rule_out(track, watchers)
  local odds, total, best = track.odds, 0, 0
  for spot, chance in pairs(odds) do
    for _, watcher in ipairs(watchers) do
      if board.in_sight(watcher, spot) then chance = 0 end
    end
    odds[spot], total = chance, total + chance
  end
  for spot, chance in pairs(odds) do
    odds[spot] = chance > LEAST * total and chance / total or nil
    if chance > best then track.likeliest, best = spot, chance end
  end
  return total > 0.001 and next(odds) ~= nil
end

--- Plays an opponent's move in thought.
---@param track champion.Track
---@param liking fun(from: champion.Spot, to: champion.Spot): number
local function spread(track, liking)
  local odds = {}
  for from, chance in pairs(track.odds) do
    local exits, weights, total = board.exits(from), {}, 0
    for index, to in ipairs(exits) do
      weights[index] = liking(from, to)
      total = total + weights[index]
    end
    for index, to in ipairs(exits) do odds[to] = (odds[to] or 0) + chance * weights[index] / total end
  end
  track.odds, track.age = odds, track.age + 1
end

--- How an opponent is thought to move: a cat after this mouse, a mouse away from the cats.
---@param view predator.View
---@param track champion.Track
---@param ours table<champion.Spot, integer>[] the steps from this bot, and then from each mate
local function habit(view, track, ours)
  if view.me.side == "prey" then
    local steps, keenness = ours[1], track.age < TRAIL and CHASE or 1
    return function(from, to) return to == from and 0.1 or steps[to] < steps[from] and keenness or 1 end
  end
  return function(from, to)
    local gap = board.FAR
    for _, steps in ipairs(ours) do gap = math.min(gap, steps[to]) end
    return FLIGHT ^ math.min(gap, 5) * (to == from and gap > 3 and 2 or 1)
  end
end

--- A mouse has gone, and most likely it is the one that was nearest to a cat.
---@param followed champion.Track[]
---@param ours table<champion.Spot, integer>[]
local function forget_the_caught(followed, ours)
  local caught, least = nil, 3
  for index, track in ipairs(followed) do
    for _, steps in ipairs(ours) do
      if steps[track.likeliest] < least then caught, least = index, steps[track.likeliest] end
    end
  end
  if caught then table.remove(followed, caught) end
end

--- Listens and looks.
---@param view predator.View
---@param me champion.Spot
---@return champion.Track[] tracks the most pressing first
---@return champion.Mate[] mates the nearest first
function tracking.update(view, me)
  local steps = board.steps(me)
  local by_seat = listen(view, steps)
  for _, piece in ipairs(view.pieces) do
    if piece.side == view.me.side and piece.seat ~= view.seat then
      by_seat[piece.seat] = by_seat[piece.seat] or { seat = piece.seat }
      by_seat[piece.seat].at, tracks[piece.seat] = board.spot_of(piece), nil
    end
  end
  local mates = nearest(by_seat, function(mate) return steps[mate.at] end)
  local ours, watchers = { steps }, {}
  for _, mate in ipairs(mates) do ours[#ours + 1], watchers[#watchers + 1] = board.steps(mate.at), mate.from end

  local function remoteness(track) return steps[track.likeliest] + track.age end
  local followed = nearest(tracks, remoteness)
  if view.me.side == "predator" and view.prey_left < prey_left then forget_the_caught(followed, ours) end
  tracks, prey_left = {}, view.prey_left
  for _, track in ipairs(followed) do
    -- The mates' news is a move old.
    if track.age == 0 or rule_out(track, watchers) then
      spread(track, habit(view, track, ours))
      if track.age <= SPAN[view.me.side] and rule_out(track, { me }) then tracks[track.seat] = track end
    end
  end
  for _, piece in ipairs(view.pieces) do
    if piece.side ~= view.me.side then sight(piece.seat, board.spot_of(piece)) end
  end
  return nearest(tracks, remoteness), mates
end

--- Tells the team what this bot sees, and where it is going.
---@param view predator.View
---@param from champion.Spot
---@param to champion.Spot
---@param goal champion.Spot?
function tracking.tell(view, from, to, goal)
  local seen, count = {}, 0
  for _, piece in ipairs(view.pieces) do
    if piece.side ~= view.me.side and count < HEEDED then seen[piece.seat], count = board.spot_of(piece), count + 1 end
  end
  radio.send { champion = { from = from, to = to, goal = goal, seen = seen } }
end

return tracking
