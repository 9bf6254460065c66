-- Lays water, coral and food over any arena.

local grid = require "grid"

local game = game --[[@as predator.Game]]

local DEPTHS = { 0x125a86, 0x10507d, 0x0e4673, 0x0c3d68, 0x0a345c, 0x082b50 }
local SIDES = { { -1, 0 }, { 1, 0 }, { 0, -1 }, { 0, 1 } }
local STEPS = { left = SIDES[1], right = SIDES[2], up = SIDES[3], down = SIDES[4] }

local scenery = {}

---@param tiles string[]
---@param x integer
---@param y integer
local function is_wall(tiles, x, y) return x >= 0 and (tiles[y + 1] or ""):sub(x + 1, x + 1) == "#" end

---@param tiles string[]
function scenery.lay_reef(tiles)
  local branches = {}
  for joints = 0, 15 do branches[("%x"):format(joints)] = "coral" .. joints end
  local water, coral = layer("water", DEPTHS, { scenery = true }), layer("coral", branches, { scenery = true })
  local water_rows, coral_rows = {}, {}
  for y, row in ipairs(tiles) do
    water_rows[y] = tostring((y - 1) * #DEPTHS // #tiles + 1):rep(#row)
    coral_rows[y] = row:gsub("()#", function(x)
      local joints = 0
      for index, side in ipairs(SIDES) do
        if is_wall(tiles, x - 1 + side[1], y - 1 + side[2]) then joints = joints | 1 << index - 1 end
      end
      return ("%x"):format(joints)
    end)
  end
  water:fill(water_rows)
  coral:fill(coral_rows)
end

--- Plankton wherever a fish can get to, apart from the starts, and a pearl near each corner.
---@param view predator.View
---@param tiles string[]
---@return cabinet.Layer
function scenery.lay_food(view, tiles)
  local food, floor = layer("food", { o = "plankton", P = "pearl" }), {}
  for y = 0, view.height - 1 do
    for x = 0, view.width - 1 do
      if not is_wall(tiles, x, y) then floor[#floor + 1] = { x = x, y = y } end
    end
  end
  local steps, fed = game.distances { seat = players[1].seat, from = view.pieces, to = floor }, {}
  for index, cell in ipairs(floor) do
    if (steps[index] or 0) > 1 then fed[#fed + 1] = cell end
  end
  for _, cell in ipairs(fed) do food:set(cell.x, cell.y, "o") end
  for _, corner in ipairs { { 0, 0 }, { view.width, 0 }, { 0, view.height }, { view.width, view.height } } do
    local cell = grid.best(fed, function(it) return -math.abs(it.x - corner[1]) - math.abs(it.y - corner[2]) end)
    if cell then food:set(cell.x, cell.y, "P") end
  end
  return food
end

--- Hides the game's count of mice, and gives the mark that takes its place.
---@param view predator.View
---@return cabinet.Mark
function scenery.cover_footer(view)
  local x, y, width = (view.width - 1) / 2, view.height, view.width
  mark { kind = "sand", x = x, y = y, width = width, height = 1 }
  return mark { kind = "footer", x = x, y = y, size = 0.55, text = "" }
end

--- Whether a button is a direction that leads to water.
---@param tiles string[]
---@param cell grid.Cell
---@param button string
function scenery.is_open(tiles, cell, button)
  local step = STEPS[button]
  local ahead = step and grid.offset({ width = #tiles[1], height = #tiles }, cell, step[1], step[2])
  return ahead and not is_wall(tiles, ahead.x, ahead.y)
end

return scenery
