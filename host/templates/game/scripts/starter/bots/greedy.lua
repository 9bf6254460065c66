-- Takes the shortest way to the nearest coin.

---@alias starter.Cell { x: integer, y: integer }

---@class starter.View
---@field me { at: starter.Cell, coins: integer }
---@field coins starter.Cell[]
---@field walls boolean[][] by row and then column, counted from 1

local STEPS = { { "up", 0, -1 }, { "down", 0, 1 }, { "left", -1, 0 }, { "right", 1, 0 } }

---@param cell starter.Cell
local function key(cell) return cell.y * 1000 + cell.x end

---@param view starter.View
---@return string? button
function think(view)
  local has_coin = {}
  for _, coin in ipairs(view.coins) do has_coin[key(coin)] = true end

  -- Each way remembers the button that it began with.
  local ways, seen = { { x = view.me.at.x, y = view.me.at.y } }, {}
  for _, way in ipairs(ways) do
    if has_coin[key(way)] then return way.button end
    for _, step in ipairs(STEPS) do
      local onward = { x = way.x + step[2], y = way.y + step[3], button = way.button or step[1] }
      local row = view.walls[onward.y + 1]
      if row and row[onward.x + 1] == false and not seen[key(onward)] then
        seen[key(onward)] = true
        table.insert(ways, onward)
      end
    end
  end
end
