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

---@param view predator.View
---@param piece predator.Piece
---@return veteran.Sighting
local function sighting_of(view, piece)
  return { seat = piece.seat, x = piece.x, y = piece.y, tick = view.tick }
end

--- Takes in the team's messages. A team-mate may be any bot, so only the veteran's own form counts.
---@param view predator.View
---@param mates table<integer, grid.Cell>
local function listen(view, mates)
  for _, message in ipairs(view.radio) do
    local news = type(message.value) == "table" and message.value.veteran
    if news and grid.distance(view, view.me, news) <= EARSHOT then
      mates[message.seat] = news
      for _, sighting in ipairs(news.seen) do
        known[sighting.seat] = sighting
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
      known[piece.seat] = sighting_of(view, piece)
      if #seen < REPORTED then seen[#seen + 1] = known[piece.seat] end
    elseif piece.seat ~= view.seat then
      mates[piece.seat] = piece
    end
  end
  return seen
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
  forget(view)
  -- Silence when nothing is afoot keeps a large team's radio cheap.
  if #seen > 0 then radio.send { veteran = { x = view.me.x, y = view.me.y, seen = seen } } end
  return listed(known), listed(mates)
end

return memory
