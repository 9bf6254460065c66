-- What bots may ask, and what agents are shown.

local board = require "board"

local REACH = 5
local SIDE = 2 * REACH + 1

local senses = {
  LAYOUT = {
    planes = { "hedge", "me", "others", "heads", "food" }, width = SIDE, height = SIDE,
    vector = { "dx", "dy", "food_x", "food_y", "length" },
  },
}

--- The cells that will still be covered after the next tick.
---@param state snake.State
---@return table<integer, integer>
local function staying(state)
  local seats = board.bodies(state)
  for _, snake in ipairs(board.living(state)) do
    if snake.growth == 0 then seats[board.index(state, snake.body[#snake.body])] = nil end
  end
  return seats
end

---@param state snake.State
---@param seat integer
---@return snake.Move[]
function senses.moves(state, seat)
  local snake, taken, moves = state.snakes[seat], staying(state), {}
  for _, direction in ipairs(board.DIRECTIONS) do
    if direction ~= board.OPPOSITE[snake.direction] then
      local cell = board.step(state, snake.body[1], direction)
      local is_free = not board.is_hedge(state, cell) and not taken[board.index(state, cell)]
      moves[#moves + 1] = { direction = direction, x = cell.x, y = cell.y, is_free = is_free }
    end
  end
  return moves
end

---@param state snake.State
---@param question { x: integer?, y: integer?, limit: integer? }
---@return integer
function senses.space(state, _, question)
  local taken, reached, limit = staying(state), {}, question.limit or 100
  local function reach(cell)
    local index = board.index(state, cell)
    if taken[index] or board.is_hedge(state, cell) or #reached == limit then return end
    taken[index], reached[#reached + 1] = 0, cell
  end
  reach(board.cell(state, question))
  for _, cell in ipairs(reached) do
    for _, direction in ipairs(board.DIRECTIONS) do reach(board.step(state, cell, direction)) end
  end
  return #reached
end

--- 1 if the way is clear for so many ticks, going by what stands on it now.
---@param state snake.State
---@param seat integer
---@param held cabinet.Held
---@param thinks integer
---@return integer
function senses.safety(state, seat, held, thinks)
  local snake, taken = state.snakes[seat], staying(state)
  local cell, direction = snake.body[1], next(held)
  if not direction or direction == board.OPPOSITE[snake.direction] then direction = snake.direction end
  for _ = 1, thinks do
    cell = board.step(state, cell, direction)
    if board.is_hedge(state, cell) or taken[board.index(state, cell)] then return 0 end
  end
  return 1
end

--- The planes are centred on the head. Mods' marks count as food.
---@param state snake.State
---@param seat integer
---@param marks cabinet.ObservedMark[]
---@param into cabinet.Arrays
function senses.observe(state, seat, marks, into)
  local me, planes, vector = state.snakes[seat], into.planes, into.vector
  local head, width, height = me.body[1], state.width, state.height
  local function put(plane, cell)
    local column, row = (cell.x - head.x + REACH) % width + 1, (cell.y - head.y + REACH) % height + 1
    if column <= SIDE and row <= SIDE then plane[row][column] = 1 end
  end
  for row = 1, SIDE do
    local letters, cells = state.rows[(head.y + row - 1 - REACH) % height + 1], planes.hedge[row]
    for column = 1, SIDE do
      local x = (head.x + column - 1 - REACH) % width + 1
      if letters:sub(x, x) == "#" then cells[column] = 1 end
    end
  end
  for _, snake in ipairs(board.living(state)) do
    for _, cell in ipairs(snake.body) do put(snake == me and planes.me or planes.others, cell) end
    if snake ~= me then put(planes.heads, snake.body[1]) end
  end
  for _, mark in ipairs(marks) do put(planes.food, { x = math.floor(mark.x + 0.5), y = math.floor(mark.y + 0.5) }) end
  local nearest = math.huge
  for _, apple in ipairs(state.food) do
    put(planes.food, apple)
    local dx, dy = apple.x - head.x, apple.y - head.y
    if math.abs(dx) + math.abs(dy) < nearest then
      nearest = math.abs(dx) + math.abs(dy)
      local scale = math.max(math.abs(dx), math.abs(dy), REACH)
      vector.food_x, vector.food_y = dx / scale, dy / scale
    end
  end
  vector.dx, vector.dy, vector.length = board.DX[me.direction], board.DY[me.direction], #me.body / 100
end

return senses
