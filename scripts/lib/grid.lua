-- Geometry for games on a grid: `local grid = require "grid"`.

---@class grid.Cell
---@field x integer
---@field y integer

---@class grid.Size
---@field width integer
---@field height integer

local grid = {}

--- The steps between two cells if there were no walls, over the edges when `rules.wrap` is on.
---@param board grid.Size such as the view
---@param a grid.Cell
---@param b grid.Cell
---@return integer
function grid.distance(board, a, b)
  local dx, dy = math.abs(a.x - b.x), math.abs(a.y - b.y)
  if rules.wrap then return math.min(dx, board.width - dx) + math.min(dy, board.height - dy) end
  return dx + dy
end

--- The cell at an offset from another, or nil past an edge that doesn't wrap.
---@param board grid.Size
---@param cell grid.Cell
---@param dx integer
---@param dy integer
---@return grid.Cell?
function grid.offset(board, cell, dx, dy)
  local x, y = (cell.x + dx) % board.width, (cell.y + dy) % board.height
  if rules.wrap or (x == cell.x + dx and y == cell.y + dy) then return { x = x, y = y } end
end

--- The cells that would be within some steps of a centre if there were no walls.
---@param board grid.Size
---@param center grid.Cell
---@param steps integer
---@return grid.Cell[]
function grid.around(board, center, steps)
  local cells = {}
  for dy = -steps, steps do
    local reach = steps - math.abs(dy)
    for dx = -reach, reach do
      cells[#cells + 1] = grid.offset(board, center, dx, dy)
    end
  end
  return cells
end

--- The first item with the highest merit, or nil if none has any.
---@generic T
---@param items T[]
---@param merit fun(item: T): number? nil rules the item out
---@return T?
function grid.best(items, merit)
  local best, highest = nil, -math.huge
  for index = 1, #items do
    local value = merit(items[index])
    if value and value > highest then best, highest = items[index], value end
  end
  return best
end

return grid
