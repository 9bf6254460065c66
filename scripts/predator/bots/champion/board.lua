-- The board as a graph, with what has been worked out about it kept until a wall changes.

local grid = require "grid"
local game = game --[[@as predator.Game]]

local STEPS = { up = { 0, -1 }, down = { 0, 1 }, left = { -1, 0 }, right = { 1, 0 } }
--- A survey stops at this many spots and calls the rest far, so a big board costs no more than a small one.
local SURVEYED = 100
--- A mouse's ground is counted among this many spots, one for each bit of an integer.
local GROUND = 61
--- Moves between looks at the walls, and the surveys that are kept.
local REFRESH, KEPT = 4, 1000

---@alias champion.Spot integer a cell's number, which is cheap to compare and to index by

local board = { FAR = 25 }

local BEYOND = { __index = function() return board.FAR end }

---@type predator.View
local view
local tiles, exits, surveys, orders, leads, surveyed = {}, {}, {}, {}, {}, 0

---@param latest predator.View
---@param is_new_round boolean
function board.update(latest, is_new_round)
  view = latest
  if not is_new_round and view.tick % REFRESH ~= 0 then return end
  local now = game.tiles {}
  local is_same = #now == #tiles and surveyed < KEPT
  for y, row in ipairs(now) do is_same = is_same and row == tiles[y] end
  if not is_same then tiles, exits, surveys, orders, leads, surveyed = now, {}, {}, {}, {}, 0 end
end

---@param cell grid.Cell
---@return champion.Spot
function board.spot_of(cell) return cell.y * view.width + cell.x end

---@param spot champion.Spot
---@return grid.Cell
function board.cell_of(spot) return { x = spot % view.width, y = spot // view.width } end

---@param x integer
---@param y integer
function board.is_floor(x, y) return x >= 0 and (tiles[y + 1] or ""):sub(x + 1, x + 1) == "." end

--- Where a move can lead, staying first.
---@param spot champion.Spot
---@return champion.Spot[]
function board.exits(spot)
  if exits[spot] then return exits[spot] end
  exits[spot] = { spot }
  for _, step in pairs(STEPS) do
    local to = grid.offset(view, board.cell_of(spot), step[1], step[2])
    if to and board.is_floor(to.x, to.y) then table.insert(exits[spot], board.spot_of(to)) end
  end
  return exits[spot]
end

---@param from champion.Spot
---@param to champion.Spot
---@return string? button
function board.button(from, to)
  for button, step in pairs(STEPS) do
    local cell = grid.offset(view, board.cell_of(from), step[1], step[2])
    if to ~= from and cell and board.spot_of(cell) == to then return button end
  end
end

---@param spot champion.Spot
---@param most integer
---@return table<champion.Spot, integer> steps
---@return champion.Spot[] order the nearest first
function board.survey(spot, most)
  local steps, order = { [spot] = 0 }, { spot }
  for _, from in ipairs(order) do
    if #order >= most then break end
    local ways = exits[from] or board.exits(from)
    for index = 2, #ways do
      local to = ways[index]
      if not steps[to] then steps[to], order[#order + 1] = steps[from] + 1, to end
    end
  end
  return setmetatable(steps, BEYOND), order
end

---@param spot champion.Spot
---@return table<champion.Spot, integer> steps to every other
function board.steps(spot)
  if not surveys[spot] then
    surveys[spot], orders[spot] = board.survey(spot, SURVEYED)
    leads[spot], surveyed = {}, surveyed + 1
  end
  return surveys[spot]
end

---@param a champion.Spot
---@param b champion.Spot
function board.in_sight(a, b)
  local width, radius = view.width, view.radius
  local across, down = a % width - b % width, a // width - b // width
  return radius == 0 or across <= radius and across >= -radius and down <= radius and down >= -radius
end

--- The spots that a mouse reaches before a cat, as bits.
---@param mouse champion.Spot
---@param cat champion.Spot
local function lead(mouse, cat)
  local run, chase, bits = surveys[mouse], board.steps(cat), 0
  for index, spot in ipairs(orders[mouse]) do
    if index > GROUND then break end
    if run[spot] < chase[spot] then bits = bits | 1 << index end
  end
  leads[mouse][cat] = bits
  return bits
end

--- How many spots a mouse reaches before any of the cats.
---@param mouse champion.Spot
---@param cats champion.Spot[]
function board.ground(mouse, cats)
  board.steps(mouse)
  local known = leads[mouse]
  local bits = -1 >> (63 - math.min(#orders[mouse], GROUND)) & ~1
  for index = 1, #cats do bits = bits & (known[cats[index]] or lead(mouse, cats[index])) end
  -- Counts the bits in pairs, then fours, then bytes.
  bits = bits - (bits >> 1 & 0x5555555555555555)
  bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333)
  return (bits + (bits >> 4) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56
end

--- A step on a shortest way; chance picks among equals.
---@param from champion.Spot
---@param goal champion.Spot
---@return champion.Spot
function board.toward(from, goal)
  local steps, ways, best, least = board.steps(goal), exits[from] or board.exits(from), from, math.huge
  for index = 1, #ways do
    local length = steps[ways[index]] + math.random()
    if length < least then best, least = ways[index], length end
  end
  return best
end

return board
