-- Digs fast, gathers bonuses, then hunts: it stays on a rival's heels until one bomb leaves them no way out.

local grid = require "grid"
local game = game --[[@as bomberman.Game]]

local STEPS = { up = { 0, -1 }, down = { 0, 1 }, left = { -1, 0 }, right = { 1, 0 } }
local DIRECTIONS = { "up", "down", "left", "right" }

local OPPOSITE = { up = "down", down = "up", left = "right", right = "left" }

local BONUS_RANGE = 12 -- the longest walk to a bonus
local HUNT_RANGE = 4 -- a rival this near matters more than bricks
local KEPT_BOMBS = 3 -- it keeps so many for a trap, and harries a rival with the rest
local RETREAT_RANGE = 6
local BRICK_COST = 10 -- the steps that blasting a brick is worth
local TUNNEL_COST = 150 -- the most steps that it weighs, bricks included
local WELL_ARMED = 4 -- with this many bombs and this much power in all, it stops digging
local LATE = 0.2 -- the share of the round after which it digs only towards an enemy
local PANIC_MS = 600 -- with less time than this, any shelter will do
local SPARE_MS = 1100 -- it works on a threatened tile until the blast is this near, at 4 tiles a second

---@param thing {x: number, y: number}
---@return integer x, integer y
local function tile_of(thing)
  return math.floor(thing.x + 0.5), math.floor(thing.y + 0.5)
end

---@param view bomberman.View
local function is_ground(view, x, y)
  local row = view.tiles[y + 1]
  return row ~= nil and x >= 0 and row:sub(x + 1, x + 1):find("[^#+o]") ~= nil
end

--- Turns a direction into its button, or back.
---@param view bomberman.View
---@param button string?
local function mirrored(view, button) return view.me.curse == "mirror" and OPPOSITE[button] or button end

---@param view bomberman.View
local function bombs_left(view)
  local left = view.me.curse == "wet" and 0 or view.me.bombs
  for _, bomb in ipairs(view.bombs) do
    if bomb.owner == view.seat then left = left - 1 end
  end
  return left
end

--- Whether a bomb dropped here would reach a tile.
---@param view bomberman.View
local function in_reach(view, goal_x, goal_y)
  local x, y = tile_of(view.me)
  local length = math.abs(goal_x - x) + math.abs(goal_y - y)
  if (x ~= goal_x and y ~= goal_y) or length > view.me.power then return false end
  for step = 1, length - 1 do
    if not is_ground(view, x + (goal_x - x) // length * step, y + (goal_y - y) // length * step) then
      return false
    end
  end
  return true
end

---@param view bomberman.View
local function has_bomb(view, x, y)
  for _, bomb in ipairs(view.bombs) do
    local bomb_x, bomb_y = tile_of(bomb)
    if bomb_x == x and bomb_y == y then return true end
  end
  return false
end

--- The first step of a runner's way to a shelter that a foe can't cut off, being farther from every tile on it.
---@param view bomberman.View
---@param runner {x: number, y: number}
---@param foe grid.Cell?
---@param is_dropping boolean whether to count a bomb that this bot drops now
---@return bomberman.Direction?
local function retreat(view, runner, foe, is_dropping)
  local start_x, start_y = tile_of(runner)
  local my_x, my_y = tile_of(view.me)
  local ways, seen = { { x = start_x, y = start_y, length = 0 } }, { [start_y * view.width + start_x] = true }
  if is_dropping then seen[my_y * view.width + my_x] = true end
  for _, way in ipairs(ways) do
    if way.length == RETREAT_RANGE then break end
    for _, direction in ipairs(DIRECTIONS) do
      local x, y, length = way.x + STEPS[direction][1], way.y + STEPS[direction][2], way.length + 1
      local is_ours = not foe or math.abs(foe.x - x) + math.abs(foe.y - y) > length
      if is_ours and is_ground(view, x, y) and not seen[y * view.width + x] and not has_bomb(view, x, y) then
        seen[y * view.width + x] = true
        local first, burns_in = way.first or direction, game.burns_in { x = x, y = y }
        if not burns_in and not (is_dropping and in_reach(view, x, y)) then return first end
        if not burns_in or burns_in > (length + 1) * 1000 / view.me.speed then
          table.insert(ways, { x = x, y = y, length = length, first = first })
        end
      end
    end
  end
end

--- Whether its team would still have a player after trading one for each enemy.
---@param view bomberman.View
local function outnumbers(view)
  local lead = 0
  for _, other in ipairs(view.me.team and view.players or {}) do
    if other.alive then lead = lead + (other.team == view.me.team and 1 or -1) end
  end
  return lead > 0
end

---@param view bomberman.View
---@param rival grid.Cell? one who is near enough to interfere
local function may_drop(view, rival)
  if bombs_left(view) <= 0 or has_bomb(view, tile_of(view.me)) then return false end
  local can_take_a_hit = view.me.shields > 0 or outnumbers(view)
  return game.can_escape {} and (not rival or can_take_a_hit or retreat(view, view.me, rival, true) ~= nil)
end

local function flee()
  local shelter = game.nearest { what = "safe" }
  return shelter and shelter.button
end

--- The tile that a button leads to.
---@param view bomberman.View
---@param button bomberman.Direction
local function ahead(view, button)
  local step, x, y = STEPS[mirrored(view, button)], tile_of(view.me)
  return x + step[1], y + step[2]
end

--- The button, unless it leads to a hole or to a tile that is about to burn.
---@param view bomberman.View
---@param button bomberman.Direction?
---@param spare_ms number
local function careful(view, button, spare_ms)
  if not button then return nil end
  local x, y = ahead(view, button)
  local burns_in = game.burns_in { x = x, y = y }
  if is_ground(view, x, y) and (not burns_in or burns_in > spare_ms) then return button end
end

--- Whether a button leads to the one curse under which it would wall itself in with its own bombs.
---@param view bomberman.View
---@param button bomberman.Direction
local function is_cursed(view, button)
  local x, y = ahead(view, button)
  for _, bonus in ipairs(view.bonuses) do
    if bonus.kind == "hyperactive" and bonus.x == x and bonus.y == y then return true end
  end
  return false
end

--- Whether a button leads to a threatened tile from which a rival could cut off every way out.
---@param view bomberman.View
---@param button bomberman.Direction
---@param rival grid.Cell
local function is_risky(view, button, rival)
  local x, y = ahead(view, button)
  return game.burns_in { x = x, y = y } and not retreat(view, { x = x, y = y }, rival, false)
end

--- The first step of the quickest way to within a tile of a goal, through bricks if need be.
---@param view bomberman.View
---@param goal {x: number, y: number}
---@return bomberman.Direction?
local function way_to(view, goal)
  local start_x, start_y = tile_of(view.me)
  local by_cost, dearest = { [0] = { { x = start_x, y = start_y } } }, 0
  local seen = { [start_y * view.width + start_x] = true }
  for cost = 0, math.maxinteger do
    for _, way in ipairs(by_cost[cost] or {}) do
      if math.max(math.abs(way.x - goal.x), math.abs(way.y - goal.y)) <= 1 then return mirrored(view, way.button) end
      for _, direction in ipairs(DIRECTIONS) do
        local x, y = way.x + STEPS[direction][1], way.y + STEPS[direction][2]
        local tile = x >= 0 and (view.tiles[y + 1] or ""):sub(x + 1, x + 1)
        if (tile == "+" or is_ground(view, x, y)) and not seen[y * view.width + x] then
          local total = cost + (tile == "+" and BRICK_COST or 1)
          seen[y * view.width + x], by_cost[total], dearest = true, by_cost[total] or {}, math.max(dearest, total)
          table.insert(by_cost[total], { x = x, y = y, button = way.button or direction })
        end
      end
    end
    if cost >= math.min(dearest, TUNNEL_COST) then return nil end
  end
end

--- Walks towards a goal, and blasts the bricks in the way.
---@param view bomberman.View
---@param goal {x: number, y: number}
---@param spare_ms number
local function tunnel(view, goal, spare_ms)
  local button = way_to(view, goal)
  if not button then return nil end
  if is_ground(view, ahead(view, button)) then return careful(view, button, spare_ms) end
  return may_drop(view) and "bomb" or nil
end

---@param view bomberman.View
---@return bomberman.Player?
local function nearest_enemy(view)
  local me = view.me
  return grid.best(view.players, function(other)
    local is_enemy = other.alive and other.seat ~= me.seat and not (me.team and other.team == me.team)
    return is_enemy and -math.abs(other.x - me.x) - math.abs(other.y - me.y) or nil
  end)
end

--- What to do when nothing presses.
---@param view bomberman.View
---@param enemy bomberman.Nearest?
---@param spare_ms number
local function work(view, enemy, spare_ms)
  local bonus = game.nearest { what = "bonus" }
  for _, mark in ipairs(view.marks) do
    if mark.kind == "hill" and not (bonus and bonus.length <= 2) then return tunnel(view, mark, spare_ms) end
  end
  if bonus and bonus.length <= BONUS_RANGE then return careful(view, bonus.button, spare_ms) end

  local is_late = view.tick / 100 > LATE * rules.round_seconds
  local hunts = enemy and (is_late or enemy.length <= HUNT_RANGE or view.me.bombs + view.me.power >= WELL_ARMED)
  local quarry = is_late and not enemy and #view.bombs + #view.flames == 0 and nearest_enemy(view)
  local button = quarry and tunnel(view, quarry, spare_ms)
  if button then return button end

  local brick = not hunts and game.nearest { what = "brick" }
  if brick then
    if brick.length > 1 then return careful(view, brick.button, spare_ms) end
    if may_drop(view) then return "bomb" end
    if #view.bombs > 0 then return nil end
  elseif enemy and enemy.length > 1 then
    return careful(view, enemy.button, spare_ms)
  end
  return careful(view, DIRECTIONS[math.random(#DIRECTIONS)], math.huge)
end

---@param view bomberman.View
---@return string? button
function think(view)
  local me = view.me
  local burns_in = game.burns_in { x = me.x, y = me.y }
  local enemy = game.nearest { what = "enemy" }
  local rival = enemy and enemy.length <= HUNT_RANGE and enemy or nil
  -- A curse upsets its timing, so then it avoids every threatened tile.
  local spare_ms = me.curse and math.huge or SPARE_MS * math.max(1, 4 / me.speed)

  local is_exposed = rival and (in_reach(view, rival.x, rival.y) or game.burns_in(rival))
  if rival and is_exposed and not retreat(view, rival, nil, true) and may_drop(view) then return "bomb" end
  if rival and bombs_left(view) > KEPT_BOMBS and may_drop(view, rival) then return "bomb" end

  if burns_in and burns_in <= spare_ms then
    return rival and burns_in > PANIC_MS and mirrored(view, retreat(view, me, rival, false)) or flee()
  end
  local button = work(view, enemy, spare_ms)
  local step = STEPS[button] and button --[[@as bomberman.Direction?]]
  if step and is_cursed(view, step) then button = may_drop(view) and "bomb" or nil end
  if step and rival and is_risky(view, step, rival) then button = nil end
  -- On ice, even staying takes a button.
  return button or ((burns_in or me.skid) and flee())
end
