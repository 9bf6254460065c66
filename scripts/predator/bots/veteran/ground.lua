-- What both sides fight over: the cells that a mouse can reach before any cat.

local grid = require "grid"
local game = game --[[@as predator.Game]]

local ground = {}

--- How far around a mouse the ground is weighed.
ground.REACH = 5

--- The open steps, and staying put.
---@param view predator.View
---@return {button: string?, x: integer, y: integer}[]
function ground.choices(view)
  local choices = game.moves {} --[[@as table[] ]]
  choices[#choices + 1] = { x = view.me.x, y = view.me.y }
  return choices
end

--- The floor within reach of a cell, and the steps to each part of it.
---@param view predator.View
---@param center grid.Cell
---@return grid.Cell[] cells
---@return integer[] steps
function ground.near(view, center)
  local around = grid.around(view, center, ground.REACH)
  local distances = game.distances { from = { center }, to = around }
  local cells, steps = {}, {}
  for i, cell in ipairs(around) do
    if distances[i] and distances[i] <= ground.REACH then
      cells[#cells + 1], steps[#steps + 1] = cell, distances[i]
    end
  end
  return cells, steps
end

--- The steps to each cell from the nearest of some others; infinite where there is no way.
---@param from grid.Cell[]
---@param cells grid.Cell[]
---@return number[]
function ground.steps(from, cells)
  local distances, steps = #from > 0 and game.distances { from = from, to = cells } or {}, {}
  for i = 1, #cells do
    steps[i] = distances[i] or math.huge
  end
  return steps
end

return ground
