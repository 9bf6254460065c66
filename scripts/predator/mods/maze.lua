-- A new maze for every round.

local maze = require "maze"

local settings = options {
  width = 21,
  height = 15,
  loops = 0.3, -- from 0 for one way between any two places, to 1 for only pillars
}

---@return string
function arena()
  local is_open, width, height = maze.dig(settings.width, settings.height, settings.loops)
  return maze.text(width, height, function(x, y) return is_open(x, y) and "." or "#" end)
end
