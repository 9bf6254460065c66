-- The garden at dusk, and what moves in it.

local board = require "board"

local GRASS, MOWN, SHADOW = 0x16281f, 0x1a2f24, canvas.faded(0x000000, 0.3)
local HEDGE, HEDGE_SIDE, LEAF, BLOSSOM = 0x2c5c3c, 0x1d402b, 0x3b7549, 0xf3d9e4
local APPLE, STALK, INK = 0xf0443c, 0x8a5a34, 0x141820
local FADING_TICKS = 4

local art = {}

---@param state snake.State
local function draw_garden(state)
  canvas.clear(GRASS)
  for y = 0, state.height - 1 do
    for x = y % 2, state.width - 1, 2 do canvas.rect(x - 0.5, y - 0.5, 1, 1, MOWN) end
  end
  for row, letters in ipairs(state.rows) do
    local y, below = row - 1, state.rows[row + 1] or letters
    for from, to in letters:gmatch("()#+()") do canvas.rect(from - 1.5, y - 0.5, to - from, 1, HEDGE) end
    for column in letters:gmatch("()#") do
      local x = column - 1
      local whim = (x * 73 + y * 151 + x * y * 19) % 23 -- the same for a cell in every frame
      canvas.circle(x - 0.24 + whim % 3 * 0.06, y - 0.22 + whim % 2 * 0.08, 0.19, LEAF)
      canvas.circle(x + 0.24 - whim % 2 * 0.08, y + whim % 4 * 0.03, 0.14, LEAF)
      if whim < 3 then canvas.circle(x + 0.12, y - 0.2, 0.07, BLOSSOM) end
      if below:sub(x + 1, x + 1) ~= "#" then
        canvas.rect(x - 0.5, y + 0.28, 1, 0.22, HEDGE_SIDE)
        canvas.rect(x - 0.5, y + 0.5, 1, 0.14, SHADOW)
      end
    end
  end
end

---@param x number
---@param y number
---@param size number
local function draw_apple(x, y, size)
  canvas.circle(x - 0.09 * size, y + 0.06 * size, 0.29 * size, APPLE)
  canvas.circle(x + 0.09 * size, y + 0.06 * size, 0.29 * size, APPLE)
  canvas.line(x, y - 0.18 * size, x - 0.03 * size, y - 0.38 * size, 0.07 * size, STALK)
  canvas.line(x + 0.08 * size, y - 0.32 * size, x + 0.22 * size, y - 0.37 * size, 0.13 * size, 0x6fd66f)
  canvas.circle(x - 0.17 * size, y - 0.04 * size, 0.07 * size, 0xffb9a8)
end

--- The step from a cell to its neighbour, which may lie over an edge.
---@param from snake.Cell
---@param to snake.Cell
---@return integer dx
---@return integer dy
local function step(from, to)
  local dx, dy = to.x - from.x, to.y - from.y
  return dx > 1 and -1 or dx < -1 and 1 or dx, dy > 1 and -1 or dy < -1 and 1 or dy
end

--- The straight stretches of a snake that is part of the way into its cells, from the head on.
---@param snake snake.Snake
---@param progress number
---@return number[][] stretches each as x1, y1, x2, y2
local function stretches(snake, progress)
  local body, lag = snake.body, 1 - progress
  local last = snake.vacated and #body + 1 or #body
  local open = { body[1].x, body[1].y, body[1].x, body[1].y }
  local all, last_dx, last_dy = { open }, nil, nil
  for part = 1, last - 1 do
    local from, to = body[part], body[part + 1] or snake.vacated
    local dx, dy = step(from, to)
    if part == 1 then
      open[1], open[2] = from.x + dx * lag, from.y + dy * lag
    elseif dx ~= last_dx or dy ~= last_dy then
      open = { from.x, from.y }
      all[#all + 1] = open
    end
    local share = part == #body and lag or 1
    open[3], open[4] = from.x + dx * share, from.y + dy * share
    if from.x + dx ~= to.x or from.y + dy ~= to.y then
      open = { to.x - dx, to.y - dy, to.x - dx * (1 - share), to.y - dy * (1 - share) }
      all[#all + 1] = open
    end
    last_dx, last_dy = dx, dy
  end
  return all
end

---@param snake snake.Snake
---@param x number
---@param y number
---@param color integer
---@param time number in ticks
local function draw_head(snake, x, y, color, time)
  local dx, dy = board.DX[snake.direction], board.DY[snake.direction]
  local gulp = math.max(0, 1 - math.abs(time - (snake.ate_at or -9)))
  local flick = math.sin(time * 1.1 + snake.seat * 2)
  if snake.alive and flick > 0.5 then
    local tip_x, tip_y = x + dx * (0.3 + 0.4 * flick), y + dy * (0.3 + 0.4 * flick)
    for side = -1, 1, 2 do
      canvas.line(x, y, tip_x - dy * side * 0.08, tip_y + dx * side * 0.08, 0.06, 0xff7a9a)
    end
  end
  canvas.circle(x, y, 0.47 + 0.12 * gulp, canvas.mix(color, INK, 0.55))
  canvas.circle(x, y, 0.41 + 0.12 * gulp, color)
  for side = -1, 1, 2 do
    local eye_x, eye_y = x + dx * 0.08 - dy * side * 0.21, y + dy * 0.08 + dx * side * 0.21
    if snake.alive then
      canvas.circle(eye_x, eye_y, 0.17, 0xffffff)
      canvas.circle(eye_x + dx * 0.06, eye_y + dy * 0.06, 0.09, INK)
    else
      canvas.line(eye_x - 0.09, eye_y - 0.09, eye_x + 0.09, eye_y + 0.09, 0.07, INK)
      canvas.line(eye_x - 0.09, eye_y + 0.09, eye_x + 0.09, eye_y - 0.09, 0.07, INK)
    end
  end
end

---@param state snake.State
---@param snake snake.Snake
---@param look cabinet.Look
local function draw_snake(state, snake, look)
  local progress = look.progress
  local time = state.ticks - 1 + progress
  local gone = snake.died_at and math.max(0, time - snake.died_at) / FADING_TICKS or 0
  if gone >= 1 or snake.died_at == 0 then return end
  -- A snake that has crashed stops short of what it hit.
  if snake.died_at then progress = snake.died_at == state.ticks and math.min(progress, 0.3) or 0.3 end
  local color = canvas.mix(snake.color, GRASS, snake.alive and 0 or 0.25 + 0.75 * gone)
  local all, thinness = stretches(snake, progress), 1 - 0.6 * gone
  local layers = { { 0.8, canvas.mix(color, INK, 0.55) }, { 0.66, color }, { 0.16, canvas.mix(color, 0xffffff, 0.35) } }
  for _, layer in ipairs(layers) do
    for _, it in ipairs(all) do canvas.line(it[1], it[2], it[3], it[4], layer[1] * thinness, layer[2]) end
  end
  local x, y = all[1][1], all[1][2]
  if not (snake.alive and look.skinned[snake.seat]) then draw_head(snake, x, y, color, time) end
  if snake.died_at then canvas.ring(x, y, 0.6 + 1.6 * gone, 0.1, canvas.faded(0xffffff, 0.6 * (1 - gone))) end
end

---@param state snake.State
---@param look cabinet.Look
local function draw_pieces(state, look)
  local time = state.ticks + look.progress
  for _, apple in ipairs(state.food) do
    local size = math.min(apple.since == 0 and 1 or (time - apple.since) / 2, 1) + 0.05 * math.sin(time + apple.x)
    canvas.glow(apple.x, apple.y, 1.1, canvas.faded(APPLE, 0.3))
    draw_apple(apple.x, apple.y, size)
  end
  for _, is_alive in ipairs { false, true } do
    for _, snake in ipairs(state.snakes) do
      if snake.alive == is_alive then draw_snake(state, snake, look) end
    end
  end
end

---@param state snake.State
---@param look cabinet.Look
function art.draw(state, look)
  if look.layers.floor then draw_garden(state) end
  if look.layers.pieces then draw_pieces(state, look) end
  local seconds = rules.seconds - state.ticks // rules.speed
  if look.layers.labels and seconds <= 15 then
    canvas.text(seconds, (state.width - 1) / 2, 0, 0.9, 0xffffff, "center")
  end
end

--- The heads, for mods' skins and marks to go with.
---@param state snake.State
---@param look cabinet.Look
---@return cabinet.Figure[]
function art.figures(state, look)
  local figures = {}
  for index, snake in ipairs(board.living(state)) do
    local dx, dy, lag = board.DX[snake.direction], board.DY[snake.direction], state.ticks > 0 and 1 - look.progress or 0
    local position = { snake.body[1].x - dx * lag, snake.body[1].y - dy * lag }
    figures[index] = { seat = snake.seat, position = position, angle = math.deg(math.atan(dy, dx)) }
  end
  return figures
end

function art.draw_badge() draw_apple(0.5, 0.52, 1.2) end

return art
