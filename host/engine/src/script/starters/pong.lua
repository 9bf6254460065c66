-- Get the ball past your rival. Hit it with the end of your bat for a sharper angle.
--
-- Leave the window open while you work: a saved file takes effect at the next round.
-- All that changes must live in `state`. That is what gives you replays, look-ahead and the rest for nothing.

local WIDTH, HEIGHT = 320, 180
local BAT_X = { 14, WIDTH - 14 } -- by seat
local BAT_SPEED, RADIUS = 2.6, 3

info {
  title = "Pong",
  seats = 2,
  buttons = { "up", "down" },
  size = { WIDTH, HEIGHT },
  ticks_per_second = 60,
  -- Players change these in the lobby, or with --set goals=5.
  rules = {
    goals = { default = 3, min = 1, max = 21, meaning = "The goals that win a round." },
    bat = { default = 34, min = 10, max = 80, meaning = "The length of a bat." },
  },
  -- Mods and sounds hear of these.
  events = { "hit", "bounce", "goal" },
  -- `random` comes with every game. A bot of your own goes in a file: cabinet play THIS.lua -p human -p my.lua
  table = { "keeper", "keeper" },
  bots = { keeper = [[
-- Follows the ball once it is in its own half.
function think(view)
  local ball, y = view.ball, view.bats[view.seat].y
  local is_near = (view.seat == 1) == (ball.x < 160)
  local target = is_near and ball.y + 10 * math.sin(view.tick / 40) or 90
  if math.abs(target - y) > 3 then return target < y and "up" or "down" end
end
]] },
}

define_sound("hit", { wave = "square", notes = "A4", seconds = 0.06, volume = 0.15 })
define_sound("bounce", { wave = "square", notes = "D4", seconds = 0.04, volume = 0.1 })
define_sound("goal", { notes = "E5 C5 G4", seconds = 0.08 })

---@alias pong.Ball { x: number, y: number, dx: number, dy: number, wait: integer, trail: { x: number, y: number }[] }
---@alias pong.State { bats: { y: number, goals: integer, flash: integer }[], ball: pong.Ball }

--- A ball in the middle, which waits a moment and then sets off towards a seat.
---@param seat integer
---@return pong.Ball
local function serve(seat)
  local dx = seat == 1 and -2.6 or 2.6
  return { x = WIDTH / 2, y = HEIGHT / 2, dx = dx, dy = math.random() * 2 - 1, wait = 45, trail = {} }
end

--- Makes a round.
---@return pong.State
function new()
  local function bat() return { y = HEIGHT / 2, goals = 0, flash = 0 } end
  return { bats = { bat(), bat() }, ball = serve(math.random(2)) }
end

---@param state pong.State
local function move_ball(state)
  local ball = state.ball
  table.insert(ball.trail, 1, { x = ball.x, y = ball.y })
  ball.trail[9] = nil
  local old_x = ball.x
  ball.x, ball.y = ball.x + ball.dx, ball.y + ball.dy
  if ball.y < RADIUS and ball.dy < 0 or ball.y > HEIGHT - RADIUS and ball.dy > 0 then
    ball.dy = -ball.dy
    emit("bounce")
  end

  local seat = ball.dx < 0 and 1 or 2 -- who has to return it
  local bat, line = state.bats[seat], BAT_X[seat]
  local offset = (ball.y - bat.y) / (rules.bat / 2 + RADIUS) -- from -1 to 1 along the bat
  if (old_x < line) ~= (ball.x < line) and math.abs(offset) <= 1 then
    ball.x, ball.dx = old_x, -1.1 * ball.dx
    ball.dy = offset * math.abs(ball.dx)
    bat.flash = 12
    emit("hit", { seat = seat })
  elseif ball.x < 0 or ball.x > WIDTH then
    state.bats[3 - seat].goals = state.bats[3 - seat].goals + 1
    state.ball = serve(seat)
    emit("goal", { seat = 3 - seat })
  end
end

--- Plays one tick. People and bots press the same buttons.
---@param state pong.State
---@param held cabinet.Held[] by seat
function tick(state, held)
  for seat, bat in ipairs(state.bats) do
    if held[seat].up then bat.y = math.max(bat.y - BAT_SPEED, rules.bat / 2) end
    if held[seat].down then bat.y = math.min(bat.y + BAT_SPEED, HEIGHT - rules.bat / 2) end
    bat.flash = math.max(bat.flash - 1, 0)
  end
  if state.ball.wait > 0 then state.ball.wait = state.ball.wait - 1 else move_ball(state) end
end

--- The places by seat once the round is over, and until then nothing.
---@param state pong.State
---@return integer[]?
function outcome(state)
  if state.bats[1].goals >= rules.goals then return { 1, 2 } end
  if state.bats[2].goals >= rules.goals then return { 2, 1 } end
end

--- Optional: tells the host where a seat's piece is, for name tags and for `cabinet why`.
---@param state pong.State
---@param seat integer
---@return cabinet.Status
function status(state, seat)
  return { position = { BAT_X[seat], state.bats[seat].y } }
end

--- Paints the round, in the units of `size`. It only looks at the state.
---@param state pong.State
function draw(state)
  canvas.clear(0x10162a)
  for y = 4, HEIGHT, 12 do canvas.rect(WIDTH / 2 - 0.5, y, 1, 5, 0x323c5e) end
  for seat, bat in ipairs(state.bats) do
    local color = seat_color(seat)
    canvas.text(bat.goals, WIDTH / 2 + (seat == 1 and -30 or 30), 26, 30, canvas.faded(color, 0.5), "center")
    canvas.glow(BAT_X[seat], bat.y, rules.bat, canvas.faded(color, 0.15 + bat.flash / 20))
    canvas.rounded_rect(BAT_X[seat] - 2.5, bat.y - rules.bat / 2, 5, rules.bat, 2.5, color)
  end
  for age, past in ipairs(state.ball.trail) do
    canvas.circle(past.x, past.y, RADIUS * (1 - age / 10), canvas.faded(0xffe9a8, 0.4 - age / 25))
  end
  canvas.circle(state.ball.x, state.ball.y, RADIUS, 0xffffff)
end
