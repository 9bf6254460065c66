-- Pickups: faster, slower, tighter turns, reversed keys for the others, and an eraser.

local game = game --[[@as cervi.Game]]

local settings = options {
  every = 2, -- seconds between pickups
  most = 6, -- on the field at once
  seconds = 5, -- that an effect lasts
}

local SIZE = 34 -- of a pickup, in pixels
local KINDS = { "faster", "slower", "tighter", "reverse", "eraser" }
---@type table<string, cabinet.Icon>
local ICONS = { faster = "bolt", slower = "snail", tighter = "turn", reverse = "swap", eraser = "eraser" }
local OPPOSITE = { left = "right", right = "left" }

define_sound("powerup", { wave = "square", notes = "C5 G5 C6", seconds = 0.05, volume = 0.12 })

---@type table<integer, cabinet.Mark>, table<integer, integer>
local pickups, reversals = {}, {} -- by id; and by seat, how many are in force

---@return cervi.Worm[]
local function worms() return game.view().worms end

--- Makes a change, shows it as a badge, and undoes it after a while. Those of one kind stack.
---@param change fun(sign: integer) is called with 1, and later with -1
local function for_a_while(seat, icon, change)
  change(1)
  badge(seat, icon, 1)
  after(settings.seconds, function()
    change(-1)
    badge(seat, icon, 0)
  end)
end

local function scale_speed(seat, factor)
  game.set_speed { seat = seat, speed = math.min(math.max(worms()[seat].speed * factor, 1), 1000) }
end

local function reverse(seat, sign)
  reversals[seat] = (reversals[seat] or 0) + sign
  publish("reversed", reversals) -- so that a bot can steer the other way
end

---@type table<string, fun(taker: cervi.Worm)>
local EFFECTS = {
  faster = function(taker) for_a_while(taker.seat, "bolt", function(sign) scale_speed(taker.seat, 1.6 ^ sign) end) end,
  slower = function(taker) for_a_while(taker.seat, "snail", function(sign) scale_speed(taker.seat, 0.6 ^ sign) end) end,
  eraser = function() game.clear_trails {} end,
}

function EFFECTS.tighter(taker)
  for_a_while(taker.seat, "turn", function(sign)
    local sharpness = sign > 0 and math.min(2 * rules.rotation_speed, 30) or rules.rotation_speed
    game.set_rotation_speed { seat = taker.seat, rotation_speed = sharpness }
  end)
end

function EFFECTS.reverse(taker)
  for _, worm in ipairs(worms()) do
    local is_friend = worm.seat == taker.seat or (worm.team and worm.team == taker.team)
    if worm.alive and not is_friend then for_a_while(worm.seat, "swap", function(sign) reverse(worm.seat, sign) end) end
  end
end

local function drop_pickup()
  local view, kind = game.view(), KINDS[math.random(#KINDS)]
  local x, y = math.random(SIZE, view.width - SIZE), math.random(SIZE, view.height - SIZE)
  local lying = 0
  for _ in pairs(pickups) do lying = lying + 1 end
  if lying >= settings.most or game.room { seat = players[1].seat, x = x, y = y, limit = 1 } == 0 then return end
  local pickup = mark { kind = kind, x = x, y = y, size = SIZE, shape = "circle", icon = ICONS[kind] }
  pickups[pickup.id] = pickup
end

function on.round_start()
  pickups, reversals = {}, {}
  every(settings.every, drop_pickup)
end

function on.tick()
  if next(pickups) == nil then return end
  for _, worm in ipairs(worms()) do
    for id, pickup in pairs(pickups) do
      if worm.alive and (worm.x - pickup.x) ^ 2 + (worm.y - pickup.y) ^ 2 < (SIZE / 2) ^ 2 then
        pickups[id] = nil
        pickup:remove()
        sound("powerup")
        EFFECTS[pickup.kind](worm)
      end
    end
  end
end

---@param held string[]
function on.buttons(seat, held)
  if (reversals[seat] or 0) > 0 and #held == 1 then return { OPPOSITE[held[1]] } end
end
