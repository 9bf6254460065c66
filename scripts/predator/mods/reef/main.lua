-- A maze chase: fish eat plankton, jellyfish sting them, and a pearl turns the chase round.
-- The mice are the fish and the cats the jellyfish. While a pearl lasts, they simply swap sides.

replace_scoring()
require "art"

local scenery = require "scenery"

local game = game --[[@as predator.Game]]

local settings = options {
  rounds = 3, -- the length of a match; 0 for no end
  lives = 3, -- for each fish, but shared
  pearl = 30, -- the moves that a pearl lasts
  rest = 30, -- the moves between two dashes
}

local DASH, AWAY, WARNING = 3, 12, 10 -- in moves: of a dash, after a catch, and of blinking as a pearl wears off
local HEAD_START = 6 -- the moves after which each further jellyfish wakes
-- Cool and warm, as the scoreboard has the sides.
local FISH, JELLYFISH = { 0x8fdcff, 0x6dffc4, 0xd2bcff, 0xe6f4ff }, { 0xffa333, 0xffe14d, 0xff7a45, 0xffd0a0 }
local FRIGHTENED = 0x3558d8

rules.radius, rules.open_ended, rules.max_moves = 0, true, 900

define_button("dash", { one_shot = true })
define_sound("nibble", { wave = "sine", notes = "G5", slide = 3, seconds = 0.04, volume = 0.08 })
define_sound("pearl", { wave = "triangle", notes = "C5 E5 G5 C6 E6", seconds = 0.05, volume = 0.25 })
define_sound("dash", { wave = "noise", notes = "C5", slide = 12, seconds = 0.15, volume = 0.2 })

---@class reef.Swimmer
---@field is_fish boolean
---@field color integer
---@field home grid.Cell
---@field wakes integer the move at which it first stirs
---@field heading string? it swims on until it is turned
---@field dashing integer the moves that are left of its dash
---@field rest integer the moves until it can dash again
---@field away integer? the moves until it comes back

---@type table<integer, reef.Swimmer>, cabinet.Layer, cabinet.Mark
local swimmers, food, footer
local tiles, lives, power, moves = {}, 0, 0, 0

---@param seat integer
---@return predator.Piece?
local function living_piece(seat)
  for _, piece in ipairs(game.view().pieces) do
    if piece.seat == seat and piece.alive then return piece end
  end
end

local function dress()
  for seat, swimmer in pairs(swimmers) do
    local is_frightened = power > 0 and (power > WARNING or power % 2 == 0)
    if swimmer.is_fish then
      skin(seat, "fish", { color = swimmer.color, face = "turn", fps = 6, size = is_frightened and 1.5 or 1.05 })
    else
      skin(seat, "jellyfish", { color = is_frightened and FRIGHTENED or swimmer.color, fps = 4, size = 0.95 })
    end
  end
end

local function announce()
  local fish, rest = {}, {}
  for seat, swimmer in pairs(swimmers) do
    fish[seat], rest[seat] = swimmer.is_fish, swimmer.rest
    badge(seat, "bolt", swimmer.rest == 0 and 1 or 0)
  end
  publish("reef", { fish = fish, rest = rest, power = power, lives = lives })
  footer:set { text = ("Plankton %d      Lives %d"):format(food:count("o"), lives) }
end

---@param seat integer
local function put_on_side(seat)
  game.set_side { seat = seat, side = swimmers[seat].is_fish == (power == 0) and "prey" or "predator" }
end

---@param moves_of_power integer
local function set_power(moves_of_power)
  power = moves_of_power
  for seat in pairs(swimmers) do put_on_side(seat) end
end

---@param piece predator.Piece
local function enter(piece)
  local is_fish, count = piece.side == "prey", 0
  for _, other in pairs(swimmers) do count = count + (other.is_fish == is_fish and 1 or 0) end
  local color = (is_fish and FISH or JELLYFISH)[count % #FISH + 1]
  local wakes = is_fish and 0 or HEAD_START * (count + 1)
  swimmers[piece.seat] = { is_fish = is_fish, color = color, home = piece, wakes = wakes, dashing = 0, rest = 0 }
  lives = lives + (is_fish and settings.lives or 0)
end

---@param do_fish_win boolean
local function end_chase(do_fish_win)
  set_power(0)
  local places = {}
  for seat, swimmer in pairs(swimmers) do places[seat] = swimmer.is_fish == do_fish_win and 1 or 2 end
  end_round(places)
end

---@param piece predator.Piece?
local function eat(piece)
  local swimmer = piece and swimmers[piece.seat]
  local letter = piece and swimmer and swimmer.is_fish and food:get(piece.x, piece.y)
  if not piece or not letter then return end
  food:set(piece.x, piece.y, nil)
  score.add(piece.seat, 1)
  sound(letter == "P" and "pearl" or "nibble")
  if letter == "P" then set_power(settings.pearl) end
end

--- The extra move of a dash.
---@param seat integer
---@param swimmer reef.Swimmer
local function dart(seat, swimmer)
  local from = living_piece(seat)
  swimmer.dashing = swimmer.dashing - 1
  if not from or not swimmer.heading then return end
  local wake = mark { kind = "bubbles", x = from.x, y = from.y, layer = "floor" }
  after(0.5, function() wake:remove() end)
  game.move { seat = seat, button = swimmer.heading }
  eat(living_piece(seat))
end

function on.round_start()
  local view = game.view() --[[@as predator.View]]
  swimmers, lives, power, moves = {}, 0, 0, 0
  if #players == 0 then return end
  tiles = game.tiles { seat = players[1].seat }
  scenery.lay_reef(tiles)
  food = scenery.lay_food(view, tiles)
  for _, piece in ipairs(view.pieces) do enter(piece) end
  footer = scenery.cover_footer(view)
  dress()
  announce()
end

function on.join(seat, in_round)
  local piece = in_round and living_piece(seat)
  if not piece then return end
  if not next(swimmers) then return on.round_start() end
  enter(piece)
  put_on_side(seat)
end

function on.leave(seat, in_round)
  if in_round then swimmers[seat] = nil end
end

--- A turn into a wall waits for the next opening. Jellyfish miss every fourth move, or in fright every second.
function on.buttons(seat, held)
  local swimmer, piece, wanted = swimmers[seat], living_piece(seat), {}
  if not swimmer or not piece or moves < swimmer.wakes then return {} end
  for _, button in ipairs(held) do
    if button == "dash" and swimmer.rest == 0 then
      swimmer.dashing, swimmer.rest = DASH, settings.rest
      sound("dash")
    elseif scenery.is_open(tiles, piece, button) then
      wanted[#wanted + 1] = button
    end
  end
  swimmer.heading = wanted[1] == swimmer.heading and wanted[2] or wanted[1] or swimmer.heading
  local drifts = not swimmer.is_fish and moves % (power > 0 and 2 or 4) == 0
  return { not drifts and swimmer.heading or nil }
end

---@param event predator.event.catch
function on.catch(event)
  local caught = swimmers[event.seat]
  if not caught then return end -- another mod's newborn
  caught.away, caught.heading, caught.dashing = AWAY, nil, 0
  score.add(event.by, caught.is_fish and 25 or 10)
  if caught.is_fish then
    lives = lives - 1
    banner("STUNG", event.seat)
  end
end

function on.tick(tick)
  if not next(swimmers) then return end
  local view = game.view() --[[@as predator.View]]
  moves = tick
  if power == 1 then set_power(0) else power = math.max(power - 1, 0) end
  for _, piece in ipairs(view.pieces) do eat(piece.alive and piece or nil) end
  for seat, swimmer in pairs(swimmers) do
    swimmer.rest, swimmer.away = math.max(swimmer.rest - 1, 0), swimmer.away and swimmer.away - 1
    if swimmer.dashing > 0 then dart(seat, swimmer) end
    if swimmer.away and swimmer.away <= 0 and power == 0 then
      swimmer.away = nil
      -- A fish comes back clear of the jellyfish.
      game.respawn(swimmer.is_fish and { seat = seat } or { seat = seat, x = swimmer.home.x, y = swimmer.home.y })
    end
  end
  dress()
  announce()
  if food:count("o") == 0 then return end_chase(true) end
  if lives <= 0 or view.moves_left == 0 then end_chase(false) end
end

---@param result cabinet.Result
function on.round_end(result)
  for _, seat in ipairs(result.winners) do score.add(seat, 100) end
  if settings.rounds > 0 and result.round >= settings.rounds then finish() end
end

return { goal = "Fish: eat all the plankton. Jellyfish: sting them first." }
