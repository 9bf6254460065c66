-- The grid. Cells count from 0, and an edge with no hedge leads round to the other side.

---@class snake.Snake
---@field seat integer
---@field team integer?
---@field leader integer the first seat of its team
---@field color cabinet.Color
---@field alive boolean
---@field body snake.Cell[] the head first
---@field direction snake.Direction
---@field growth integer the ticks for which its tail will stay where it is
---@field next_turn snake.Direction?
---@field vacated snake.Cell? where its tail was before this tick
---@field ate_at integer?
---@field died_at integer?

---@class snake.State
---@field width integer
---@field height integer
---@field rows string[]
---@field snakes snake.Snake[]
---@field food { x: integer, y: integer, since: integer }[]
---@field ticks integer
---@field has_rivals boolean

local board = {
  DIRECTIONS = { "up", "down", "left", "right" },
  OPPOSITE = { up = "down", down = "up", left = "right", right = "left" },
  DX = { up = 0, down = 0, left = -1, right = 1 },
  DY = { up = -1, down = 1, left = 0, right = 0 },
}

local HEDGE = ("#"):byte()

---@param state snake.State
---@param cell snake.Cell
---@return integer
function board.index(state, cell) return cell.y * state.width + cell.x end

---@param state snake.State
---@param cell snake.Cell
---@param direction snake.Direction
---@return snake.Cell
function board.step(state, cell, direction)
  return { x = (cell.x + board.DX[direction]) % state.width, y = (cell.y + board.DY[direction]) % state.height }
end

---@param state snake.State
---@param cell snake.Cell
---@return boolean
function board.is_hedge(state, cell) return state.rows[cell.y + 1]:byte(cell.x + 1) == HEDGE end

--- The cell that a bot or a mod has named.
---@param state snake.State
---@param place { x: integer?, y: integer? }
---@return snake.Cell
function board.cell(state, place)
  local x, y = place.x or state.width, place.y or state.height
  if x >= state.width or y >= state.height then refuse("x and y must be a cell of the board") end
  return { x = x, y = y }
end

---@param state snake.State
---@return snake.Snake[]
function board.living(state)
  local living = {}
  for _, snake in ipairs(state.snakes) do
    if snake.alive then living[#living + 1] = snake end
  end
  return living
end

--- The seat on each cell that a living snake covers, by the cell's index.
---@param state snake.State
---@param first integer? 2 leaves out the heads
---@return table<integer, integer>
function board.bodies(state, first)
  local seats, width = {}, state.width
  for _, snake in ipairs(board.living(state)) do
    local body = snake.body
    for part = first or 1, #body do seats[body[part].y * width + body[part].x] = snake.seat end
  end
  return seats
end

--- The direction with the most cells before a hedge, or before the edge.
---@param state snake.State
---@param start snake.Cell
---@return snake.Direction
function board.roomiest(state, start)
  local best, most = "right", -1
  for _, direction in ipairs(board.DIRECTIONS) do
    local x, y, room = start.x, start.y, 0
    repeat
      x, y, room = x + board.DX[direction], y + board.DY[direction], room + 1
    until x < 0 or y < 0 or x >= state.width or y >= state.height or board.is_hedge(state, { x = x, y = y })
    if room > most then best, most = direction, room end
  end
  return best
end

return board
