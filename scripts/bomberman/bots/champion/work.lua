-- What the champion would like to do if nothing were in its way: collect, dig or hunt.

local map = require "map"
local game = game --[[@as bomberman.Game]]

local BONUS_RANGE, DIG_RANGE = 14, 8
local SETTING_OUT = 3 -- what a bomb costs, in steps
local BRICK_COST = 6 -- the steps that blasting a brick is worth
local TUNNEL_TILES = 1500 -- the most that a search for an enemy passes
local ON_THE_WAY = 2 -- a brick on the way to the enemy counts for so many more
local CALM_MS = 1300 -- it still works on a tile that burns later than this
local HUNT_AFTER = 0.15 -- the share of the round after which it goes for the enemy
local STEP_OF = { up = map.STEPS[1], down = map.STEPS[2], left = map.STEPS[3], right = map.STEPS[4] }

local work = {}

--- The tiles of the quickest way to an enemy, through bricks if need be.
---@param start champion.Tile
---@param enemies table<champion.Tile, boolean>
---@return table<champion.Tile, boolean>
local function tunnel(start, enemies)
  local by_cost, before, passed, cost, dearest = { [0] = { start } }, { [start] = start }, 0, 0, 0
  while cost <= dearest and passed < TUNNEL_TILES do
    for _, from in ipairs(by_cost[cost] or {}) do
      if enemies[from] then
        local way, tile = {}, from
        while tile ~= start do way[tile], tile = true, before[tile] end
        return way
      end
      for _, step in ipairs(map.STEPS) do
        local to = from + step
        local total = map.floor[to] and cost + 1 or map.surface[to] == "+" and cost + BRICK_COST
        if total and not before[to] then
          before[to], by_cost[total], dearest, passed = from, by_cost[total] or {}, math.max(dearest, total), passed + 1
          table.insert(by_cost[total], to)
        end
      end
    end
    cost = cost + 1
  end
  return {}
end

--- Whether there is shelter a few steps from a new bomb.
---@param site champion.Tile
---@param burnt table<champion.Tile, boolean>
---@param hazards champion.Hazards
local function has_shelter(site, burnt, hazards)
  local order, seen = { site }, { [site] = true }
  for _, from in ipairs(order) do
    if not burnt[from] and not hazards.fires[from] then return true end
    for _, step in ipairs(map.STEPS) do
      local to = from + step
      if map.floor[to] and not seen[to] and not hazards.bombs[to] then seen[to], order[#order + 1] = true, to end
    end
  end
  return false
end

--- The best place for a bomb nearby: the most fresh bricks for the walk.
---@param me bomberman.Player
---@param hazards champion.Hazards
---@param wanted table<champion.Tile, boolean> bricks that count for more
---@param others number what the rest count for
---@return champion.Tile?
local function best_site(me, hazards, wanted, others)
  local start = map.tile_of(me)
  local order, length, best, best_worth = { start }, { [start] = 0 }, nil, 0
  for _, site in ipairs(order) do
    local burnt, gain = map.blast(site, me.power), 0
    for tile in pairs(burnt) do
      local is_fresh_brick = map.surface[tile] == "+" and not hazards.fires[tile]
      if is_fresh_brick then gain = gain + others + (wanted[tile] and ON_THE_WAY or 0) end
    end
    local keeps_bombs = map.surface[site] == "." or map.surface[site] == "~"
    local worth = gain * (keeps_bombs and 1 or 0.05) / (length[site] + SETTING_OUT)
    local is_calm = not hazards.bombs[site] and (not hazards.fires[site] or hazards.fires[site].from_ms > CALM_MS)
    if worth > best_worth and is_calm and has_shelter(site, burnt, hazards) then best, best_worth = site, worth end
    for _, step in ipairs(length[site] < DIG_RANGE and map.STEPS or {}) do
      local to = site + step
      if map.floor[to] and not length[to] and not hazards.bombs[to] then
        length[to], order[#order + 1] = length[site] + 1, to
      end
    end
  end
  return best
end

---@param view bomberman.View
---@param hazards champion.Hazards
---@param enemies bomberman.Player[]
---@return string? button
---@return boolean? is_for_bonus
function work.wish(view, hazards, enemies)
  local bonus = game.nearest { what = "bonus" }
  if bonus and bonus.length <= BONUS_RANGE then return bonus.button, true end

  local is_hunting, tiles = view.tick / 100 > HUNT_AFTER * rules.round_seconds, {}
  local enemy = game.nearest { what = "enemy" }
  if enemy and is_hunting then return enemy.button end

  for _, player in ipairs(enemies) do tiles[map.tile_of(player)] = true end
  local wanted = is_hunting and tunnel(map.tile_of(view.me), tiles) or {}
  local site = best_site(view.me, hazards, wanted, next(wanted) and 0.1 or 1)
  local way = site and game.path(map.cell_of(site))
  if way and way.length == 0 and map.bombs_left(view, view.me) > 0 and game.can_escape {} then return "bomb" end
  local brick = not way and game.nearest { what = "brick" }
  way = way or brick and brick.length > 1 and brick or enemy or game.nearest { what = "safe" }
  return way and way.button
end

--- Whether a button leads to the one curse under which it would wall itself in with its own bombs.
---@param view bomberman.View
---@param button string?
function work.leads_to_curse(view, button)
  local step = STEP_OF[button]
  for _, bonus in ipairs(step and view.bonuses or {}) do
    if bonus.kind == "hyperactive" and map.tile_of(bonus) == map.tile_of(view.me) + step then return true end
  end
  return false
end

return work
