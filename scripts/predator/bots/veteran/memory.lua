-- Where each piece was last seen, by this bot or by a team-mate on the radio.

local grid = require "grid"
local game = game --[[@as predator.Game]]

--- Moves until a sighting is forgotten.
local SPAN = 8
--- News from farther away than this is of no use.
local EARSHOT = 24
--- The most opponents in one message, which keeps it small.
local REPORTED = 4

---@class veteran.Sighting: grid.Cell
---@field seat integer
---@field tick integer when it was there

local memory = {}

---@type table<integer, veteran.Sighting>
local known = {}

function memory.reset()
  known = {}
end

---@param piece predator.Piece|veteran.Sighting
---@param tick integer
---@return veteran.Sighting
local function sighting_of(piece, tick)
  return { seat = piece.seat, x = piece.x, y = piece.y, tick = tick }
end

--- Whether a value is a whole number from 0 to just below a limit.
---@param value any
---@param limit integer
local function is_index(value, limit)
  return math.type(value) == "integer" and value >= 0 and value < limit
end

---@param view predator.View
---@param value any
local function is_cell(view, value)
  return type(value) == "table" and is_index(value.x, view.width) and is_index(value.y, view.height)
end

---@param view predator.View
---@param value any
local function is_sighting(view, value)
  return is_cell(view, value) and is_index(value.seat, math.maxinteger) and is_index(value.tick, view.tick)
end

--- A team-mate may be any bot, so only a message in the veteran's own form counts.
---@param view predator.View
---@param value any
---@return {x: integer, y: integer, seen: any[]}?
local function news_in(view, value)
  if type(value) ~= "table" then return nil end
  local news = value.veteran
  if is_cell(view, news) and type(news.seen) == "table" then return news end
end

--- Takes in the team's messages.
---@param view predator.View
---@param mates table<integer, grid.Cell>
local function listen(view, mates)
  for _, message in ipairs(view.radio) do
    local news = news_in(view, message.value)
    if news and grid.distance(view, view.me, news) <= EARSHOT then
      mates[message.seat] = { x = news.x, y = news.y }
      for _, sighting in ipairs(news.seen) do
        if is_sighting(view, sighting) then known[sighting.seat] = sighting_of(sighting, sighting.tick) end
      end
    end
  end
end

---@param view predator.View
---@param mates table<integer, grid.Cell>
---@return veteran.Sighting[] seen the opponents worth reporting
local function look(view, mates)
  local seen = {}
  for _, piece in ipairs(view.pieces) do
    if piece.side ~= view.me.side then
      known[piece.seat] = sighting_of(piece, view.tick)
      if #seen < REPORTED then seen[#seen + 1] = known[piece.seat] end
    elseif piece.seat ~= view.seat then
      mates[piece.seat] = piece
    end
  end
  return seen
end

--- Takes in what the mod `infection` tells: where the last mouse squeaked, and who is a mouse no longer.
---@param view predator.View
local function follow_infection(view)
  local infected = view.published.infected
  if view.me.side ~= "predator" or type(infected) ~= "table" then return end
  for _, mark in ipairs(view.marks) do
    local squeak = mark.kind == "squeak" and mark.data
    if squeak and squeak.tick > (known[squeak.seat] or { tick = 0 }).tick then
      known[squeak.seat] = { seat = squeak.seat, x = mark.x // 1, y = mark.y // 1, tick = squeak.tick }
    end
  end
  for seat in pairs(infected) do known[seat] = nil end
end

--- Forgets what is old, and where the bot has come to look and found nothing.
---@param view predator.View
local function forget(view)
  for seat, sighting in pairs(known) do
    local age = view.tick - sighting.tick
    local searched = age > 1 and grid.distance(view, view.me, sighting) <= 1 and game.visible(sighting)
    if age > SPAN or searched then known[seat] = nil end
  end
end

---@generic T
---@param by_seat table<integer, T>
---@return T[]
local function listed(by_seat)
  local list = {}
  for _, value in pairs(by_seat) do
    list[#list + 1] = value
  end
  return list
end

--- Listens, looks, and tells the team.
---@param view predator.View
---@return veteran.Sighting[] opponents
---@return grid.Cell[] mates
function memory.update(view)
  local mates = {}
  listen(view, mates)
  local seen = look(view, mates)
  follow_infection(view)
  forget(view)
  -- Silence when nothing is afoot keeps a large team's radio cheap.
  if #seen > 0 then radio.send { veteran = { x = view.me.x, y = view.me.y, seen = seen } } end
  return listed(known), listed(mates)
end

return memory
