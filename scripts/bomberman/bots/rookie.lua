-- Digs and collects one bomb at a time, and is slow to notice other people's bombs.

local game = game --[[@as bomberman.Game]]

local BEST_NOTICE_MS = 500 -- it sees a rival's bomb at most this long before the blast
local MAX_REST = 50 -- the most thinks that it waits after its own blast
local BONUS_RANGE = 5
local WANDER_CHANCE = 0.1
local DIRECTIONS = { "up", "down", "left", "right" }

local is_running = false -- from its own bomb
local rest = 0
local notice_ms = 0 -- drawn afresh for each threat

---@param view bomberman.View
local function has_bomb_out(view)
  for _, bomb in ipairs(view.bombs) do
    if bomb.owner == view.seat then return true end
  end
  return false
end

local function flee()
  local shelter = game.nearest { what = "safe" }
  return shelter and shelter.button
end

--- Walks up to something and bombs it.
---@param target bomberman.Nearest
local function attack(target)
  if target.length > 1 then return target.button end
  is_running = game.can_escape {}
  return is_running and "bomb" or nil
end

---@param view bomberman.View
---@return string? button
function think(view)
  if view.tick == 0 then rest = 0 end
  local burns_in = game.burns_in { x = view.me.x, y = view.me.y }
  if not burns_in then is_running, notice_ms = false, math.random(0, BEST_NOTICE_MS) end
  if burns_in and (is_running or burns_in <= notice_ms) then return flee() end
  rest = has_bomb_out(view) and math.random(MAX_REST) or rest - 1
  if rest > 0 then return nil end

  local bonus = game.nearest { what = "bonus" }
  if bonus and bonus.length <= BONUS_RANGE then return bonus.button end

  if #view.flames == 0 and math.random() < WANDER_CHANCE then return DIRECTIONS[math.random(#DIRECTIONS)] end
  local target = game.nearest { what = "brick" } or game.nearest { what = "enemy" }
  return target and attack(target)
end
