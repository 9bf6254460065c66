-- As a cat, searches the oldest ground and shares sightings. As a mouse, keeps as far from the cats as it can.

local grid = require "grid"
local game = game --[[@as predator.Game]]

local visited, goal = {}, nil

function on.round_start() visited, goal = {}, nil end

---@param view predator.View
---@param opponents grid.Cell[]
local function hunt(view, opponents)
  local me = view.me
  if opponents[1] then radio.send { sweeper = opponents[1] } end
  for _, message in ipairs(view.radio) do table.insert(opponents, message.value.sweeper) end
  for _, cell in ipairs(grid.around(view, me, 2)) do visited[cell.y * view.width + cell.x] = view.tick end
  goal = grid.best(opponents, function(mouse) return -grid.distance(view, me, mouse) end) or goal
  local way = goal and game.path(goal)
  if not (way and way.button) then
    local cells = grid.around(view, me, 12) ---@type table[]
    local steps = game.distances { from = { me }, to = cells }
    for index, cell in ipairs(cells) do
      cell.merit = steps[index] and math.random() - steps[index] - (visited[cell.y * view.width + cell.x] or -50)
    end
    goal = grid.best(cells, function(cell) return cell.merit end)
    way = goal and game.path(goal)
  end
  return way and way.button
end

---@param view predator.View
function think(view)
  local opponents = {}
  for _, piece in ipairs(view.pieces) do
    if piece.side ~= view.me.side then opponents[#opponents + 1] = piece end
  end
  if view.me.side == "predator" then return hunt(view, opponents) end
  local moves, best, button = game.moves {}, 0, nil
  for index, gap in pairs(game.distances { from = opponents, to = moves }) do
    local merit = gap + math.random()
    if merit > best then best, button = merit, moves[index].button end
  end
  return button
end
