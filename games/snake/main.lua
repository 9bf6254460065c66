-- Eat to grow, and be the last snake alive. When two heads meet, the longer snake wins.

local arena = require "arena"
local art = require "art"
local board = require "board"
local senses = require "senses"

local SEAT, CELLS = { min = 1, max = 8 }, { min = -500, max = 500 }
local CELL = { min = 0, max = arena.LONGEST_SIDE - 1 }

info {
  title = "Snake",
  seats = { 1, 8 },
  teams = true,
  buttons = board.DIRECTIONS,
  table = { "rookie", "rookie", "veteran", "rookie" },
  default_arena = "garden",
  has_secrets = false,
  has_layers = true,
  rules = {
    speed = { default = 7, min = 1, max = 30, meaning = "The cells that a snake moves in a second." },
    length = { default = 4, min = 1, max = 50, meaning = "The cells of a snake at the start." },
    growth = { default = 3, min = 0, max = 20, meaning = "The cells that a snake gains from one apple." },
    food = { default = 4, min = 0, max = 50, meaning = "The apples that are kept on the board." },
    seconds = { default = 90, min = 1, max = 3600, meaning = "After this long, the longest living snake wins." },
  },
  events = {
    eat = { meaning = "A snake has eaten an apple.", fields = { "seat", "x", "y" } },
    crash = { meaning = "A snake has died; `by` is the snake that it hit.", fields = { "seat", "by", "x", "y" } },
  },
  queries = {
    moves = "Each way that this snake may go, as {direction, x, y, is_free}.",
    space = {
      meaning = "How many free cells can be reached from one, counting up to `limit`.",
      fields = { x = CELL, y = CELL, limit = { min = 1, max = 4096 } },
    },
  },
  commands = {
    drop_food = { meaning = "Puts an apple on a free cell, or on any.", fields = { x = CELL, y = CELL } },
    grow = { meaning = "Makes a snake longer, or shorter.", fields = { seat = SEAT, cells = CELLS } },
  },
  observation = senses.LAYOUT,
}

---@param state snake.State
---@param cell snake.Cell
---@return integer? index
local function food_at(state, cell)
  for index, apple in ipairs(state.food) do
    if apple.x == cell.x and apple.y == cell.y then return index end
  end
end

--- Puts an apple on any free cell. Says whether there was one.
---@param state snake.State
---@return boolean
local function scatter(state)
  local taken, free = board.bodies(state), {}
  for _, apple in ipairs(state.food) do taken[board.index(state, apple)] = 0 end
  for y = 0, state.height - 1 do
    for after in state.rows[y + 1]:gmatch("%.()") do
      local index = y * state.width + after - 2
      if not taken[index] then free[#free + 1] = index end
    end
  end
  if #free == 0 then return false end
  local index = free[math.random(#free)]
  table.insert(state.food, { x = index % state.width, y = index // state.width, since = state.ticks })
  return true
end

---@param state snake.State
local function restock(state)
  while #state.food < rules.food and scatter(state) do end
end

---@param setup cabinet.Setup
---@return snake.State
function new(setup)
  local rows, starts = arena.read(setup.arena, #setup.players)
  local state = { width = #rows[1], height = #rows, rows = rows, snakes = {}, food = {}, ticks = 0, has_rivals = false }
  local leaders = {}
  for seat, player in ipairs(setup.players) do
    local start = table.remove(starts, math.random(#starts))
    if player.team then leaders[player.team] = leaders[player.team] or seat end
    local leader = leaders[player.team] or seat
    state.snakes[seat] = {
      seat = seat, team = player.team, leader = leader, color = player.color, alive = true,
      body = { start }, direction = board.roomiest(state, start), growth = rules.length - 1,
    }
    state.has_rivals = state.has_rivals or leader ~= 1
  end
  restock(state)
  return state
end

---@param state snake.State
---@return cabinet.Stage
function stage(state)
  return { size = { state.width, state.height }, origin = { -0.5, -0.5 }, ticks_per_second = rules.speed }
end

--- Two quick presses within one tick make a U-turn, so the way back is kept for the next.
---@param snake snake.Snake
---@param held cabinet.Held
local function steer(snake, held)
  local back, turn = board.OPPOSITE[snake.direction], snake.next_turn
  snake.next_turn = nil
  for _, direction in ipairs(board.DIRECTIONS) do
    if held[direction] and direction ~= back and direction ~= snake.direction then
      turn, snake.next_turn = direction, held[back] and back or nil
      break
    end
  end
  snake.direction = turn or snake.direction
end

---@param state snake.State
---@param snake snake.Snake
local function advance(state, snake)
  table.insert(snake.body, 1, board.step(state, snake.body[1], snake.direction))
  if snake.growth > 0 then
    snake.growth, snake.vacated = snake.growth - 1, nil
  else
    snake.vacated = table.remove(snake.body)
  end
end

--- The snakes that die where they now are, each with the seat that it has hit, or false for a hedge.
---@param state snake.State
---@param living snake.Snake[]
---@return table<integer, integer|false>
local function crashes(state, living)
  local bodies, found = board.bodies(state, 2), {}
  for _, snake in ipairs(living) do
    local head = snake.body[1]
    found[snake.seat] = bodies[board.index(state, head)]
    if board.is_hedge(state, head) then found[snake.seat] = false end
    for _, other in ipairs(living) do
      local meets = other ~= snake and other.body[1].x == head.x and other.body[1].y == head.y
      if meets and #other.body >= #snake.body and found[snake.seat] == nil then found[snake.seat] = other.seat end
    end
  end
  return found
end

---@param state snake.State
---@param held cabinet.Held[]
function tick(state, held)
  state.ticks = state.ticks + 1
  local living = board.living(state)
  for _, snake in ipairs(living) do
    steer(snake, held[snake.seat])
    advance(state, snake)
  end
  local crashed = crashes(state, living)
  for _, snake in ipairs(living) do
    local head, by = snake.body[1], crashed[snake.seat]
    local apple = food_at(state, head)
    if by ~= nil then
      snake.alive, snake.died_at = false, state.ticks
      emit("crash", { seat = snake.seat, by = by or nil, x = head.x, y = head.y })
    elseif apple then
      table.remove(state.food, apple)
      snake.growth, snake.ate_at = snake.growth + rules.growth, state.ticks
      emit("eat", { seat = snake.seat, x = head.x, y = head.y })
    end
  end
  restock(state)
end

---@param state snake.State
---@param seat integer
function leave(state, seat)
  local snake = state.snakes[seat]
  snake.alive, snake.died_at = false, snake.died_at or state.ticks
end

--- The living rank by length, above the dead, who rank by how long they lasted. A team ranks as its best.
---@param state snake.State
---@return integer[]|"lost"|nil
function outcome(state)
  local living, has_rival = board.living(state), false
  for _, snake in ipairs(living) do has_rival = has_rival or snake.leader ~= living[1].leader end
  local is_decided = #living == 0 or state.has_rivals and not has_rival
  if not is_decided and state.ticks < rules.seconds * rules.speed then return end
  if #living == 0 and not state.has_rivals then return "lost" end

  local merits, places = {}, {}
  for _, snake in ipairs(state.snakes) do
    merits[snake.leader] = math.max(merits[snake.leader] or 0, snake.died_at or state.ticks + #snake.body)
  end
  for seat, snake in ipairs(state.snakes) do
    places[seat] = 1
    for _, other in ipairs(state.snakes) do
      if merits[other.leader] > merits[snake.leader] then places[seat] = places[seat] + 1 end
    end
  end
  return places
end

---@param state snake.State
---@param seat integer
---@return boolean
function is_alive(state, seat) return state.snakes[seat].alive end

---@param state snake.State
---@param seat integer
---@return cabinet.Status
function status(state, seat)
  local snake = state.snakes[seat]
  return { out = true, position = snake.body[1], badges = { length = #snake.body } }
end

---@param state snake.State
---@param seat integer?
---@return table
function view(state, seat)
  local snakes = {}
  for index, snake in ipairs(state.snakes) do
    snakes[index] = {
      seat = snake.seat, team = snake.team, alive = snake.alive, x = snake.body[1].x, y = snake.body[1].y,
      direction = snake.direction, growth = snake.growth, body = snake.alive and snake.body or {},
    }
  end
  local food = {}
  for index, apple in ipairs(state.food) do food[index] = { x = apple.x, y = apple.y } end
  return {
    width = state.width, height = state.height, rows = state.rows, snakes = snakes, me = snakes[seat], food = food,
    ticks_left = rules.seconds * rules.speed - state.ticks,
  }
end

function has_fog() return false end

---@param state snake.State
---@param place { x: integer?, y: integer? }
function command.drop_food(state, place)
  if #state.food >= 500 then refuse("there are 500 apples already") end
  if not place.x and not place.y then
    scatter(state)
    return
  end
  local cell = board.cell(state, place)
  if board.is_hedge(state, cell) or food_at(state, cell) then refuse("that cell isn't free") end
  table.insert(state.food, { x = cell.x, y = cell.y, since = state.ticks })
end

---@param state snake.State
---@param order { seat: integer?, cells: integer? }
function command.grow(state, order)
  local snake = state.snakes[order.seat]
  if not snake or not order.cells then refuse("grow takes a seat, and a number of cells") end
  snake.growth = snake.growth + order.cells
  while snake.growth < 0 do
    snake.growth = snake.growth + 1
    if #snake.body > 1 then snake.vacated = table.remove(snake.body) end
  end
end

query.moves, query.space = senses.moves, senses.space
observe, safety = senses.observe, senses.safety
draw, draw_badge, figures = art.draw, art.draw_badge, art.figures
