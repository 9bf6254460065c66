-- Imagines its turns and the rivals' replies to win ground, and once it is walled off, fills its own without waste.

local game = game --[[@as cervi.Game]]

local HUGS = { -0.1, 0, 0.1, 0.4 } -- turns are radians clockwise
local TURNS = { 0, -0.2, 0.2, -0.5, 0.5, -1, 1, -1.6, 1.6, -2.3, 2.3, -3.1, 3.1 }
local ESCAPES = { 0, -0.3, 0.3, -0.8, 0.8, -1.6, 1.6, -2.4, 2.4, -3.2, 3.2, -4.2, 4.2 }
local FAN = { -1.4, -1, -0.6, -0.3, 0, 0.3, 0.6, 1, 1.4 }
local REPLIES = { {}, "left", "right" } -- what the rivals might hold
local LOOP = 5 -- radians of right turn that hugging keeps free, so that it enters no narrow gap
local STRIDE = 6 -- pixels between plans
local LONG_STRIDE = 18 -- the same, on a clear way far from any rival
local LEG = 36 -- pixels that are imagined
local FAR = 120 -- pixels of an escape
local SIGHT = 300 -- pixels of a ray
local CLOSE = 70 -- pixels within which a rival's swerve matters
local SQUARES = 2000 -- about how many the field is cut into to count ground
local GROUND = 4 -- the merit of having all the ground

local steer, turn_until, plan_until = nil, 0, 0
local ticks_per_pixel, radius, grain = 1, 15, 10

function on.round_start() plan_until = 0 end

---@param pixels number
---@return integer ticks even, because a button is held for two
local function ticks_for(pixels) return 2 * math.ceil(pixels * ticks_per_pixel / 2) end

---@param turn number
---@return string side, integer ticks
local function steering(turn) return turn < 0 and "left" or "right", ticks_for(math.abs(turn) * radius) end

---@param turn number
---@param sim cabinet.Sim? the real round if absent
---@return number share of `FAR` that is covered by turning and then going straight
local function reach(turn, sim)
  local side, turn_ticks = steering(turn)
  local query = { steer = side, turn_ticks = turn_ticks, ticks = ticks_for(FAR) }
  return (sim and sim:survival(query) or game.survival(query)) / query.ticks
end

---The round after a turn, for each reply. A win is left out: no rival can be trusted to crash.
---@param view cervi.View
---@param turn number
---@param pixels number how far to go at least
---@param most integer how many futures are wanted
---@return cabinet.Sim[]
local function futures(view, turn, pixels, most)
  local sims, side, turn_ticks = {}, steering(turn)
  for _, reply in ipairs(REPLIES) do
    local sim, buttons = game.imagine(), {}
    for seat in ipairs(view.worms) do buttons[seat] = seat == view.seat and side or reply end
    sim:step(buttons, turn_ticks)
    buttons[view.seat] = nil
    sim:step(buttons, math.max(ticks_for(pixels) - turn_ticks, 0))
    if not (sim:places() and sim:alive()) then sims[#sims + 1] = sim end
    if #sims == most then break end
  end
  return sims
end

---@param sim cabinet.Sim
---@return number merit up to 4 for the best way out, and up to 1 for an open view
local function prospects(sim)
  if not sim:alive() then return 0 end
  local escape, free = 0, 0
  for _, turn in ipairs(ESCAPES) do
    if escape < 1 then escape = math.max(escape, reach(turn, sim)) end
  end
  for _, distance in ipairs(sim:rays { angles = FAN, range = SIGHT }) do free = free + distance end
  return 4 * escape + free / (#FAN * SIGHT)
end

---@param view cervi.View
---@param sim cabinet.Sim
---@return number share its ground, as a share of that and the best rival's
local function ground(view, sim)
  local pixels, most = sim:territory { grain = grain }.pixels, grain * grain
  for seat, theirs in ipairs(pixels) do
    if seat ~= view.seat then most = math.max(most, theirs) end
  end
  return pixels[view.seat] / (pixels[view.seat] + most)
end

---@param view cervi.View
---@return number? turn the furthest left that leaves space to loop away to the right
local function hug(view)
  local loop = ticks_for(LOOP * radius)
  local beside = game.rays { angles = { -1.6 }, range = LEG }[1] < LEG -- curling in the open would fence it in
  for _, turn in ipairs(HUGS) do
    local sim = (beside or turn >= 0) and futures(view, turn, STRIDE, 1)[1]
    if sim and sim:survival { steer = "right", ticks = loop } == loop then return turn end
  end
end

---@param view cervi.View
---@param replies integer how many of the rivals' replies to weigh
---@return number turn the one with the best prospects and the most ground
local function roam(view, replies)
  local moves = {}
  for _, turn in ipairs(TURNS) do
    local plain = reach(turn)
    local sims, sum = plain * FAR >= math.abs(turn) * radius and futures(view, turn, LEG, replies) or {}, 0
    for _, sim in ipairs(sims) do sum = sum + prospects(sim) end
    local merit = (#sims > 0 and sum / #sims or 4 * plain) + 0.2 * plain - 0.05 * math.abs(turn)
    moves[#moves + 1] = { turn = turn, sim = sims[1], merit = merit }
  end
  table.sort(moves, function(a, b) return a.merit > b.merit end)
  local best, choice = -math.huge, 0
  for _, move in ipairs(moves) do
    if move.merit + GROUND <= best then break end -- counting ground is dear
    local merit = move.merit + GROUND * (move.sim and ground(view, move.sim) or move.merit > 2 and 0.5 or 0)
    if merit > best then best, choice = merit, move.turn end
  end
  return choice
end

---@param view cervi.View
---@param pixels number
---@return boolean
local function has_rival_within(view, pixels)
  for _, rival in ipairs(view.worms) do
    local dx, dy = rival.x - view.me.x, rival.y - view.me.y
    if rival.alive and rival.seat ~= view.seat and dx * dx + dy * dy < pixels * pixels then return true end
  end
  return false
end

---@param view cervi.View
---@return string? button
function think(view)
  if view.tick >= plan_until then
    ticks_per_pixel, radius = 100 / math.max(view.me.speed, 50), view.me.radius
    grain = math.min(math.max(10, math.ceil(math.sqrt(view.width * view.height / SQUARES))), 56)
    local is_close = has_rival_within(view, CLOSE)
    local is_alone = not is_close and game.territory { grain = grain }.alone
    local turn = is_alone and hug(view) or roam(view, is_close and #REPLIES or 1)
    local side, turn_ticks = steering(turn)
    local is_calm = not is_alone and not has_rival_within(view, 2 * CLOSE) and reach(turn) == 1
    steer, turn_until = side, view.tick + turn_ticks
    plan_until = view.tick + ticks_for(is_calm and LONG_STRIDE or STRIDE)
  end
  return view.tick < turn_until and steer or nil
end
