-- A new maze for every round, half choked with bricks.

local maze = require "maze"

local settings = options {
  width = 17,
  height = 13,
  loops = 0.5, -- from 0 for one way between any two places, to 1 for only pillars
}

---@return string
function arena()
  local is_open, width, height = maze.dig(settings.width, settings.height, settings.loops)
  local right, bottom, middle_x, middle_y = width - 2, height - 2, width // 2 | 1, height // 2 | 1
  local starts = {
    { 1, 1 }, { right, bottom }, { right, 1 }, { 1, bottom },
    { middle_x, 1 }, { middle_x, bottom }, { 1, middle_y }, { right, middle_y },
  }

  local function tile(x, y)
    for _, start in ipairs(starts) do
      local is_beside = math.abs(x - start[1]) + math.abs(y - start[2]) <= 1
      if is_beside and x > 0 and x <= right and y > 0 and y <= bottom then return "GN" end
    end
    if not is_open(x, y) then return "WN" end
    return math.random() < 0.25 and "BG" or "RN"
  end

  local lines = { height .. " " .. width, maze.text(width, height, tile, " ") }
  for _, start in ipairs(starts) do lines[#lines + 1] = start[2] .. " " .. start[1] end
  return table.concat(lines, "\n")
end
