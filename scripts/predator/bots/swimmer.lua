-- Made for the mode `reef`. Both sides count the cells that the hunted would reach before any hunter.

local grid = require "grid"

local game = game --[[@as predator.Game]]

local STEPS = { { "up", 0, -1 }, { "down", 0, 1 }, { "left", -1, 0 }, { "right", 1, 0 } }
local ROOMY = 22 -- cells: with so many to itself, a fish is in no danger
local FAR = 1000

---@alias swimmer.Ways table<integer, { button: string, to: integer }[]>

---@type swimmer.Ways, integer, integer
local ways, width, round

---@param cell grid.Cell
local function index_of(cell) return cell.y * width + cell.x end

--- The ways out of a cell, which are worked out when they are first asked for.
---@param board grid.Size
---@return swimmer.Ways
local function chart(board)
  local tiles = game.tiles {}
  return setmetatable({}, { __index = function(known, index)
    known[index] = {}
    for _, step in ipairs(STEPS) do
      local cell = grid.offset(board, { x = index % width, y = index // width }, step[2], step[3])
      if cell and tiles[cell.y + 1]:sub(cell.x + 1, cell.x + 1) ~= "#" then
        table.insert(known[index], { button = step[1], to = index_of(cell) })
      end
    end
    return known[index]
  end })
end

--- The steps to each of the nearest few hundred cells, and those cells in order.
---@param starts integer[]
---@param may_enter? fun(index: integer, steps: integer): boolean
---@return table<integer, integer>, integer[]
local function flood(starts, may_enter)
  local steps, order = {}, { table.unpack(starts, 1, math.min(#starts, 16)) }
  for _, start in ipairs(order) do steps[start] = 0 end
  for done, index in ipairs(order) do
    if done > 400 then break end
    for _, way in ipairs(ways[index]) do
      if not steps[way.to] and (not may_enter or may_enter(way.to, steps[index] + 1)) then
        steps[way.to], order[#order + 1] = steps[index] + 1, way.to
      end
    end
  end
  return steps, order
end

--- Where somebody who has come to a cell with the hunters' next move can get to before them.
---@param start integer
---@param hunters table<integer, integer> their steps to each cell
local function room_from(start, hunters)
  if (hunters[start] or FAR) <= 1 then return {}, {} end
  return flood({ start }, function(index, steps) return steps + 1 < (hunters[index] or FAR) end)
end

---@param rows string[]
---@param index integer
local function letter_at(rows, index)
  return (rows[index // width + 1] or ""):sub(index % width + 1, index % width + 1)
end

--- Eats where it is safe to, and goes for a pearl only when it is chased.
---@param here integer
---@param enemies integer[]
---@param mates integer[]
---@param food string[]
---@return string? button
---@return boolean is_cornered
local function forage(here, enemies, mates, food)
  local hunters, friends, most_room = flood(enemies), flood(mates), 0
  local is_chased = (hunters[here] or FAR) <= 5
  local way = grid.best(ways[here], function(way)
    local steps, room = room_from(way.to, hunters)
    local treat, has_pearl = 0, false
    for _, index in ipairs(room) do
      local letter = letter_at(food, index)
      local worth = letter == "o" and 1 or letter == "P" and (is_chased and 6 or -0.5) or 0
      has_pearl = has_pearl or letter == "P"
      treat = math.max(treat, worth * ((friends[index] or FAR) < steps[index] and 0.3 or 1) / (steps[index] + 1))
    end
    local safety = has_pearl and ROOMY or math.min(#room, ROOMY)
    most_room = math.max(most_room, safety)
    local waste = letter_at(food, way.to) == "P" and not is_chased and 0.6 or 0
    return friends[way.to] ~= 0 and safety + treat - waste + math.min(hunters[way.to] or FAR, 8) / 1000 or nil
  end)
  return way and way.button, most_room < ROOMY / 2 and is_chased
end

--- Leaves the nearest quarry the least room, together with its mates.
---@param here integer
---@param quarry integer
---@param mates integer[]
---@return string?
local function hunt(here, quarry, mates)
  local distance, friends = flood { quarry }, flood(mates)
  local way = grid.best(ways[here], function(way)
    if friends[way.to] == 0 then return nil end
    local hunters = flood { way.to, table.unpack(mates) }
    local _, room = flood({ quarry }, function(index, steps) return steps < (hunters[index] or FAR) end)
    return math.random() - 3 * (distance[way.to] or FAR) - #room / 4
  end)
  return way and way.button
end

---@param view predator.View
function think(view)
  if view.round ~= round then round, width, ways = view.round, view.width, chart(view) end
  local me, reef = view.me --[[@as predator.Piece]], view.published.reef
  local here, enemies, mates = index_of(me), {}, {}
  for _, piece in ipairs(view.pieces) do
    if piece.seat ~= me.seat then table.insert(piece.side == me.side and mates or enemies, index_of(piece)) end
  end
  local is_fish, steps = reef and reef.fish[me.seat], flood { here }
  local food = is_fish and view.layers and view.layers.food or {}
  local nearest = grid.best(enemies, function(index) return -(steps[index] or FAR) end)
  local gap = steps[nearest] or FAR

  local button, dashes
  if me.side == "prey" then
    button, dashes = forage(here, enemies, mates, food)
  elseif is_fish and gap + 4 > reef.power / 2 then
    button = forage(here, reef.power > 4 and {} or enemies, mates, food)
  elseif nearest then
    button, dashes = hunt(here, nearest, mates), gap == 3
  end
  button = button or STEPS[math.random(#STEPS)][1]
  return { button, dashes and reef and "dash" or nil }
end
