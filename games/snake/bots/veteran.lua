-- Keeps room to move, goes for apples that it can reach first, and shuns the heads of longer snakes.

local DIRECTIONS = { "up", "down", "left", "right" }
local OPPOSITE = { up = "down", down = "up", left = "right", right = "left" }
local MOST_SEARCHED = 150

--- For each cell of grass, by its index: its neighbours by direction, and as a list.
---@type table<integer, table<string|integer, integer>>
local ways = {}

function on.round_start() ways = {} end

---@param view snake.View
local function learn_ways(view)
  local function grass(x, y)
    x, y = x % view.width, y % view.height
    if view.rows[y + 1]:sub(x + 1, x + 1) == "." then return y * view.width + x end
  end
  for y = 0, view.height - 1 do
    for x = 0, view.width - 1 do
      local near = { up = grass(x, y - 1), down = grass(x, y + 1), left = grass(x - 1, y), right = grass(x + 1, y) }
      for _, direction in ipairs(DIRECTIONS) do near[#near + 1] = near[direction] end
      ways[y * view.width + x] = near
    end
  end
end

--- The tick at which each covered cell comes free, and the length of the longest rival that may enter each next.
---@param view snake.View
---@return table<integer, integer> free_at
---@return table<integer, integer> threats
local function survey(view)
  local free_at, threats, width = {}, {}, view.width
  for _, snake in ipairs(view.snakes) do
    local body = snake.body
    for part = 1, #body do free_at[body[part].y * width + body[part].x] = #body - part + 1 + snake.growth end
    if snake.alive and snake.seat ~= view.seat then
      for _, cell in ipairs(ways[snake.y * width + snake.x]) do threats[cell] = math.max(threats[cell] or 0, #body) end
    end
  end
  return free_at, threats
end

--- Spreads from a cell. Gives how many it reached, and the steps to the first apple that no rival is nearer to.
---@param start integer
---@param free_at table<integer, integer>
---@param threats table<integer, integer>
---@param apples table<integer, integer> the nearest rival's distance from each
---@param enough integer
---@return integer room
---@return integer? steps
local function explore(start, free_at, threats, apples, enough)
  local steps, queue, count, found = { [start] = 1 }, { start }, 1, nil
  for index = 1, MOST_SEARCHED do
    local cell = queue[index]
    if not cell or found and count >= enough then break end
    local step, near = steps[cell], ways[cell]
    if not found and apples[cell] and apples[cell] >= step then found = step end
    for way = 1, #near do
      local other = near[way]
      if not steps[other] and (free_at[other] or 0) <= step + 1 and not threats[other] then
        count = count + 1
        steps[other], queue[count] = step + 1, other
      end
    end
  end
  return count, found
end

---@param view snake.View
---@param cell snake.Cell
---@return integer
local function nearest_rival(view, cell)
  local nearest = 1000
  for _, snake in ipairs(view.snakes) do
    if snake.alive and snake.seat ~= view.seat then
      nearest = math.min(nearest, math.abs(snake.x - cell.x) + math.abs(snake.y - cell.y))
    end
  end
  return nearest
end

---@param view snake.View
---@return snake.Direction?
function think(view)
  if not ways[0] then learn_ways(view) end
  local me, apples = view.me, {}
  local free_at, threats = survey(view)
  for _, apple in ipairs(view.food) do apples[apple.y * view.width + apple.x] = nearest_rival(view, apple) end

  local enough = math.min(2 * #me.body + 10, MOST_SEARCHED)
  local best, highest = nil, -math.huge
  for _, direction in ipairs(DIRECTIONS) do
    local cell = ways[me.y * view.width + me.x][direction]
    if cell and direction ~= OPPOSITE[me.direction] and (free_at[cell] or 0) <= 1 then
      local room, steps = explore(cell, free_at, threats, apples, enough)
      local x, y, far = cell % view.width, cell // view.width, 100
      for _, apple in ipairs(view.food) do far = math.min(far, 20 + math.abs(apple.x - x) + math.abs(apple.y - y)) end
      local merit = 1000 * math.min(room, enough) / enough - (steps or far) + math.random() / 2
      if threats[cell] then merit = merit + (threats[cell] >= #me.body and -600 or 2) end
      if merit > highest then best, highest = direction, merit end
    end
  end
  return best
end
