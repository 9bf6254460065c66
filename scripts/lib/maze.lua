-- Random mazes for arena generators: `local maze = require "maze"`.

local maze = {}

local STEPS = { { 2, 0 }, { -2, 0 }, { 0, 2 }, { 0, -2 } }

--- Digs a maze inside a solid border. Every cell whose `x` and `y` are both odd is open, and all
--- are connected.
---@param width integer an even size is rounded up
---@param height integer
---@param loops number the share of the remaining inner walls to knock through, from 0 to 1
---@return fun(x: integer, y: integer): boolean is_open for cells counted from 0
---@return integer width
---@return integer height
function maze.dig(width, height, loops)
  width, height = width | 1, height | 1
  local open = {}
  local function dig(x, y) open[y * width + x] = true end
  local function is_open(x, y) return open[y * width + x] == true end

  dig(1, 1)
  local trail = { { x = 1, y = 1 } }
  while #trail > 0 do
    local here, ways = trail[#trail], {}
    for _, step in ipairs(STEPS) do
      local x, y = here.x + step[1], here.y + step[2]
      if x > 0 and x < width and y > 0 and y < height and not is_open(x, y) then
        ways[#ways + 1] = { x = x, y = y }
      end
    end
    if #ways == 0 then
      trail[#trail] = nil
    else
      local there = ways[math.random(#ways)]
      dig((here.x + there.x) // 2, (here.y + there.y) // 2)
      dig(there.x, there.y)
      trail[#trail + 1] = there
    end
  end

  for y = 1, height - 2 do
    for x = 1 + y % 2, width - 2, 2 do
      if math.random() < loops then dig(x, y) end
    end
  end
  return is_open, width, height
end

--- Writes a grid as text, a row to a line.
---@param width integer
---@param height integer
---@param tile fun(x: integer, y: integer): string
---@param separator? string what stands between the tiles of a row
---@return string
function maze.text(width, height, tile, separator)
  local rows = {}
  for y = 0, height - 1 do
    local row = {}
    for x = 0, width - 1 do row[x + 1] = tile(x, y) end
    rows[y + 1] = table.concat(row, separator)
  end
  return table.concat(rows, "\n")
end

return maze
