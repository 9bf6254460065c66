-- Digs where a bomb pays most, and near a rival imagines each move to keep its way out and close theirs.

local game = game --[[@as bomberman.Game]]

local STEPS = { { 0, -1, "up" }, { 0, 1, "down" }, { -1, 0, "left" }, { 1, 0, "right" } }
local THINK_TICKS = 5
local DUEL_RANGE = 6 -- a rival this near is worth imagining
local ESCAPE_RANGE, DIG_RANGE, BONUS_RANGE = 6, 8, 14
local AT_EASE_MS = 400 -- more time to spare than this is no safer
local CONTESTED_MS = 120 -- what a way out is worth when the rival can just block it
local DOOMED_MS = -1000
local CAUTION = 3 -- its own safety counts this many times a rival's
local WISH_MS = 30 -- the safety that it gives up to get on with its work

---@alias champion.Point {x: number, y: number}
---@alias champion.Map {view: bomberman.View, bombs: table<integer, boolean>, fire: table<integer, number>}

local function key(x, y) return (y + 0.5) // 1 * 256 + (x + 0.5) // 1 end
local function tile_of(thing) return math.floor(thing.x + 0.5), math.floor(thing.y + 0.5) end
local function distance(thing, x, y) return math.abs(thing.x - x) + math.abs(thing.y - y) end
local function surface(view, x, y) return x >= 0 and (view.tiles[y + 1] or ""):sub(x + 1, x + 1) end

--- Visits each tile that a bomb would burn, bricks included.
---@param view bomberman.View
---@param visit fun(tile: number, is_brick: boolean)
local function blast(view, x, y, power, visit)
  visit(key(x, y), false)
  for _, step in ipairs(STEPS) do
    for length = 1, power do
      local to_x, to_y = x + step[1] * length, y + step[2] * length
      local met = surface(view, to_x, to_y)
      if met == "." or met == "+" then visit(key(to_x, to_y), met == "+") end
      if met ~= "." then break end
    end
  end
end

--- Where the bombs lie and when tiles burn, for one query a bomb rather than one a tile.
---@param view bomberman.View
---@param sim cabinet.Sim? the imagined round that the view is of
---@return champion.Map
local function survey(view, sim)
  local bombs, fire = {}, {}
  for _, bomb in ipairs(view.bombs) do
    local x, y = tile_of(bomb)
    local ms = sim and sim:burns_in { x = x, y = y } or game.burns_in { x = x, y = y } or bomb.fuse_ms
    bombs[key(x, y)] = true
    blast(view, x, y, bomb.power, function(tile) fire[tile] = math.min(ms, fire[tile] or ms) end)
  end
  for _, flame in ipairs(view.flames) do fire[key(flame.x, flame.y)] = 0 end
  return { view = view, bombs = bombs, fire = fire }
end

---@param view bomberman.View
local function bombs_left(view, player)
  local left = player.curse == "wet" and 0 or player.bombs
  for _, bomb in ipairs(view.bombs) do
    if bomb.owner == player.seat then left = left - 1 end
  end
  return left
end

--- The milliseconds that a walker has to spare on its best way to shelter, which a foe may race to block.
---@param map champion.Map
local function safety(map, walker, foe)
  local x, y = tile_of(walker)
  local pace, can_block = 1000 / walker.speed, foe and bombs_left(map.view, foe) > 0
  local ways, seen, best = { { x = x, y = y, length = 0, spare = AT_EASE_MS } }, {}, DOOMED_MS
  for _, way in ipairs(ways) do
    local burns_in = map.fire[key(way.x, way.y)]
    if not burns_in then best = math.max(best, way.spare) end
    for _, step in ipairs(burns_in and way.spare > best and way.length < ESCAPE_RANGE and STEPS or {}) do
      local to_x, to_y = way.x + step[1], way.y + step[2]
      local tile = key(to_x, to_y)
      if surface(map.view, to_x, to_y) == "." and not map.bombs[tile] then
        local ms = way.ms and way.ms + pace or (0.5 - (walker.x - x) * step[1] - (walker.y - y) * step[2]) * pace
        local spare = math.min(way.spare, burns_in - ms)
        if can_block then
          local lead = (distance(foe, to_x, to_y) - 0.5) * 1000 / foe.speed - ms
          spare = math.min(spare, math.max(CONTESTED_MS + lead, CONTESTED_MS / 2 + lead / 20))
        end
        if spare > (seen[tile] or 0) then
          seen[tile] = spare
          table.insert(ways, { x = to_x, y = to_y, length = way.length + 1, ms = ms, spare = spare })
        end
      end
    end
  end
  return best
end

--- The best place for a bomb nearby: the most fresh bricks for the walk.
---@param map champion.Map
---@return champion.Point?
local function best_dig(map)
  local view, x, y = map.view, tile_of(map.view.me)
  local ways, seen, best, best_worth = { { x = x, y = y, length = 0 } }, { [key(x, y)] = true }, nil, 0
  for _, way in ipairs(ways) do
    local bricks = 0
    blast(view, way.x, way.y, view.me.power, function(tile, is_brick)
      if is_brick and not map.fire[tile] then bricks = bricks + 1 end
    end)
    local worth = bricks / (way.length + 3)
    if worth > best_worth and not map.fire[key(way.x, way.y)] then best, best_worth = way, worth end
    for _, step in ipairs(way.length < DIG_RANGE and STEPS or {}) do
      local to_x, to_y = way.x + step[1], way.y + step[2]
      local tile = key(to_x, to_y)
      if not seen[tile] and not map.bombs[tile] and surface(view, to_x, to_y) == "." then
        seen[tile] = true
        table.insert(ways, { x = to_x, y = to_y, length = way.length + 1 })
      end
    end
  end
  return best
end

--- What it would like to do: collect, else dig, else hunt.
---@param view bomberman.View
---@return string? button
local function work(view)
  local bonus = game.nearest { what = "bonus" }
  if bonus and bonus.length <= BONUS_RANGE then return bonus.button end
  local brick = game.nearest { what = "brick" }
  local spot = brick and best_dig(survey(view))
  local way = spot and game.path { x = spot.x, y = spot.y }
  if way and way.button then return way.button end
  if way and bombs_left(view, view.me) <= 0 then return nil end
  if way and game.can_escape {} then return "bomb" end
  if way and #view.bombs == 0 then return STEPS[math.random(#STEPS)][3] end
  local target = not way and brick or game.nearest { what = "enemy" }
  if target and target.length > 1 then return target.button end
  if target and game.can_escape {} then return "bomb" end
  local shelter = game.nearest { what = "safe" }
  return shelter and shelter.button
end

--- Its own safety and the rival's, one think after these buttons.
---@param now cabinet.Sim
---@param buttons table<integer, cabinet.Buttons>
---@param rival_seat integer?
---@return number mine, number theirs
local function imagine(now, buttons, rival_seat)
  local sim = now:copy()
  sim:step(buttons, THINK_TICKS)
  if not sim:alive() then return 2 * DOOMED_MS, 0 end
  local view = sim:view() ---@type bomberman.View
  local map, rival = survey(view, sim), view.players[rival_seat]
  local mine = sim:nearest { what = "safe" } and safety(map, view.me, rival) or DOOMED_MS
  return mine, rival and safety(map, rival, view.me) or 0
end

---@param view bomberman.View
---@return cabinet.Buttons?
function think(view)
  local me, wish = view.me, work(view)
  local rival, gap = nil, DUEL_RANGE
  for _, player in ipairs(view.players) do
    local away = distance(player, me.x, me.y)
    if player.alive and player.seat ~= me.seat and away < gap then rival, gap = player.seat, away end
  end
  if not rival and #view.bombs + #view.flames == 0 then return wish end

  local now, moves = game.imagine(), { { wish }, {} }
  for _, step in ipairs(STEPS) do
    if step[3] ~= wish then table.insert(moves, { step[3] }) end
    if rival and bombs_left(view, me) > 0 then table.insert(moves, { step[3], "bomb" }) end
  end
  local best, best_score = nil, -math.huge
  for index, move in ipairs(moves) do
    local mine, theirs = imagine(now, { [me.seat] = move }, rival)
    if not rival and mine == AT_EASE_MS then return move end
    local gain = (index == 1 and WISH_MS or move[2] and -WISH_MS or 0) - theirs
    if rival and CAUTION * mine + gain > best_score then
      mine = math.min(mine, (imagine(now, { [me.seat] = move, [rival] = "bomb" }, rival)))
    end
    if CAUTION * mine + gain > best_score then best, best_score = move, CAUTION * mine + gain end
  end
  return best
end
