-- Digs where a bomb pays most, and near a rival imagines each move to keep its ways out and close theirs.

local map = require "map"
local race = require "race"
local work = require "work"
local game = game --[[@as bomberman.Game]]

local DIRECTIONS = { "up", "down", "left", "right" }
local THINK_TICKS = 5
local STRIDE = 2 -- the thinks for which a move is imagined
local DUEL_RANGE = 6 -- a rival this near is worth imagining
local CAUTION = 1.5 -- its own safety counts this many times a rival's
local WISH_MS = 10 -- the safety that it gives up to get on with its work
local BONUS_MS = 150 -- and to fetch a bonus
local BOMB_MS = { 100, 55, 10 } -- what keeping a bomb is worth, by how many it has in hand
local WARINESS = 0.7 -- how far it counts on the rival's dropping a bomb now
local SAFE_MS = 440 -- with no rival near, this much safety is enough

function on.round_start() map.forget() end

--- Its own safety and the rival's, a stride after these buttons.
---@param now cabinet.Sim
---@param stride integer
---@param buttons table<integer, cabinet.Buttons>
---@param rival_seat integer?
---@return number mine, number theirs
local function imagine(now, stride, buttons, rival_seat)
  local sim = now:copy()
  sim:step(buttons, stride * THINK_TICKS)
  if not sim:alive() then return 3 * race.DOOMED_MS, 0 end
  local view = sim:view() ---@type bomberman.View
  local hazards, rival = map.hazards(view, sim:danger {}), view.players[rival_seat]
  local mine, theirs = race.run(view.me, hazards), rival and race.run(rival, hazards)
  local function if_armed(run) return run and map.bombs_left(view, run.walker) > 0 and run or nil end
  return race.safety(mine, hazards, if_armed(theirs)), theirs and race.safety(theirs, hazards, if_armed(mine)) or 0
end

---@param view bomberman.View
---@return bomberman.Player[] enemies
---@return integer? rival the seat of the nearest, if it is near enough to matter
local function enemies_of(view)
  local me, enemies, rival, least = view.me, {}, nil, DUEL_RANGE
  for _, player in ipairs(view.players) do
    if player.alive and player.seat ~= me.seat and not (me.team and player.team == me.team) then
      enemies[#enemies + 1] = player
      local gap = math.abs(player.x - me.x) + math.abs(player.y - me.y)
      if gap < least then rival, least = player.seat, gap end
    end
  end
  return enemies, rival
end

---@param view bomberman.View
---@return cabinet.Buttons?
function think(view)
  map.update(view)
  local me, enemies, rival = view.me, enemies_of(view)
  local wish, is_for_bonus = work.wish(view, map.hazards(view, game.danger {}), enemies)
  if work.leads_to_curse(view, wish) then
    wish = map.bombs_left(view, me) > 0 and game.can_escape {} and "bomb" or nil -- a flame destroys it
  end

  if not rival and #view.bombs + #view.flames == 0 and not (me.skid or me.curse) then return wish end

  local stride = me.curse and 1 or STRIDE -- under a curse, a think more may lead from shelter into fire
  local bomb_ms = BOMB_MS[math.min(map.bombs_left(view, me), #BOMB_MS)]
  local now, moves = game.imagine(), { { wish }, wish and {} or nil }
  for _, direction in ipairs(DIRECTIONS) do
    if direction ~= wish then table.insert(moves, { direction }) end
    if rival and map.bombs_left(view, me) > 0 then table.insert(moves, { direction, "bomb" }) end
  end
  local best, best_score = nil, -math.huge
  for index, move in ipairs(moves) do
    local mine, theirs = imagine(now, stride, { [me.seat] = move }, rival)
    if not rival and mine >= SAFE_MS then return move end
    local gain = (index == 1 and (is_for_bonus and BONUS_MS or WISH_MS) or move[2] and -bomb_ms or 0) - theirs
    if rival and CAUTION * mine + gain > best_score then
      local if_bombed = imagine(now, stride, { [me.seat] = move, [rival] = "bomb" }, rival)
      mine = mine - WARINESS * math.max(mine - if_bombed, 0)
    end
    if CAUTION * mine + gain > best_score then best, best_score = move, CAUTION * mine + gain end
  end
  return best
end
