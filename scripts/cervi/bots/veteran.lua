-- Tries out turns before it takes them, and gives way to worms that cross its path.

local game = game --[[@as cervi.Game]]

local TURNS = { 0.15, 0.4, 0.8, 1.3, 1.9, 2.6, 3.3 } -- radians
local SIDES = { left = -1, right = 1 }
local TAU = 2 * math.pi
local FAR = 130 -- ticks that a plan is followed in thought
local NEAR = 45 -- ticks of clear way that need no plan
local OPPOSITE = { left = "right", right = "left" }
local WANTED = { slower = true, tighter = true, reverse = true } -- of the pickups of `powerups`

local steer, turn_until, plan_until = nil, 0, 0

---Whether the ray from the head at this angle meets the way that a rival is about to take.
---@param view cervi.View
---@param angle number
---@return boolean
local function is_contested(view, angle)
  local me, worms = view.me, view.worms
  local reach = 0.3 * me.speed + 2 * me.radius
  local my_x, my_y, range_squared = me.x, me.y, 4 * reach * reach
  local cos, sin = math.cos(angle), math.sin(angle)
  for seat = 1, #worms do
    local rival = worms[seat]
    local dx, dy = rival.x - my_x, rival.y - my_y
    if dx * dx + dy * dy < range_squared and rival.alive and seat ~= view.seat then
      -- The rival's place and heading, as seen along the ray.
      local ahead, aside = dx * cos + dy * sin, dy * cos - dx * sin
      local onwards, sideways = math.cos(rival.angle - angle), math.sin(rival.angle - angle)
      for lead = 0, reach, 10 do
        local x, y = ahead + lead * onwards, aside + lead * sideways
        if y > -10 and y < 10 and x > 0 and x < reach then return true end
      end
    end
  end
  return false
end

---Picks the turn that lives longest, and of those the gentlest.
---@param view cervi.View
local function plan(view)
  local me, best = view.me, -math.huge
  local ticks_per_radian = 100 * me.radius / math.max(me.speed, 50)

  local function try(side, turn)
    local turn_ticks = 2 * math.ceil(turn * ticks_per_radian / 2) -- a button is held for two ticks
    if FAR - 10 * turn <= best then return end
    local lived = game.survival { steer = side, turn_ticks = turn_ticks, ticks = FAR + turn_ticks }
    local merit = math.min(lived, lived - turn_ticks / 2, FAR) - 10 * turn
    if merit > best and is_contested(view, me.angle + SIDES[side] * turn) then merit = merit / 3 end
    if merit > best then
      best, steer, turn_until = merit, side, view.tick + turn_ticks
    end
  end

  try("left", 0)
  for _, turn in ipairs(TURNS) do
    try("left", turn)
    try("right", turn)
  end
  plan_until = view.tick + (best > NEAR and 12 or 4)
end

--- The turn towards the nearest pickup that is worth having, if the way there is safe.
---@param view cervi.View
---@return string? button
local function fetch(view)
  local me, nearest, turn = view.me, math.huge, 0
  for _, mark in ipairs(view.marks) do
    local dx, dy = mark.x - me.x, mark.y - me.y
    local distance, bearing = math.sqrt(dx * dx + dy * dy), (math.atan(dy, dx) - me.angle + math.pi) % TAU - math.pi
    local is_open = WANTED[mark.kind] and game.rays { angles = { bearing } }[1] > distance + 3 * me.radius
    if is_open and distance < nearest then nearest, turn = distance, bearing end
  end
  if math.abs(turn) < 0.15 or is_contested(view, me.angle + turn) then return nil end
  local side, turn_ticks = turn < 0 and "left" or "right", 100 * math.abs(turn) * me.radius / math.max(me.speed, 50)
  local ticks = math.ceil(turn_ticks) + NEAR
  return game.survival { steer = side, turn_ticks = turn_ticks, ticks = ticks } == ticks and side or nil
end

---@param view cervi.View
local function has_reversed_keys(view)
  local reversed = view.published.reversed
  return type(reversed) == "table" and (reversed[view.seat] or 0) ~= 0
end

---@param view cervi.View
---@return string? button
function think(view)
  if view.tick == 0 then turn_until, plan_until = 0, 0 end
  if view.tick >= plan_until then
    local turning = view.tick < turn_until
    if turning or game.survival { ticks = NEAR } < NEAR or is_contested(view, view.me.angle) then plan(view) end
  end
  local button = view.tick < turn_until and steer or nil
  if view.marks[1] and not button and view.tick >= plan_until then button = fetch(view) end
  return has_reversed_keys(view) and OPPOSITE[button] or button
end
