-- The map as tables by tile number, which is cheap to step by and to index by.

local ROW = 256
local WALKABLE = { ["."] = true, ["~"] = true, m = true, ["^"] = true, v = true, ["<"] = true, [">"] = true }

---@alias champion.Tile integer
---@alias champion.Hazards {bombs: table<champion.Tile, boolean>, fires: table<champion.Tile, bomberman.Fire>}

local map = {
  STEPS = { -ROW, ROW, -1, 1 }, -- up, down, left, right
  ---@type table<champion.Tile, string> as in `view.tiles`
  surface = {},
  ---@type table<champion.Tile, boolean>
  floor = {},
}

local rows = {}

function map.forget() rows, map.surface, map.floor = {}, {}, {} end

---@param view bomberman.View
function map.update(view)
  for y, row in ipairs(view.tiles) do
    for x = 1, row ~= rows[y] and #row or 0 do
      local tile, letter = (y - 1) * ROW + x - 1, row:sub(x, x)
      map.surface[tile], map.floor[tile] = letter, WALKABLE[letter]
    end
  end
  rows = view.tiles
end

---@param thing {x: number, y: number}
---@return champion.Tile
function map.tile_of(thing) return math.floor(thing.y + 0.5) * ROW + math.floor(thing.x + 0.5) end

---@param tile champion.Tile
---@return grid.Cell
function map.cell_of(tile) return { x = tile % ROW, y = tile // ROW } end

---@param view bomberman.View
---@param danger bomberman.Fire[]
---@return champion.Hazards
function map.hazards(view, danger)
  local bombs, fires = {}, {}
  for _, bomb in ipairs(view.bombs) do bombs[map.tile_of(bomb)] = true end
  for _, fire in ipairs(danger) do fires[fire.y * ROW + fire.x] = fire end
  return { bombs = bombs, fires = fires }
end

---@param view bomberman.View
---@param player bomberman.Player
---@return integer
function map.bombs_left(view, player)
  local left = player.curse == "wet" and 0 or player.bombs
  for _, bomb in ipairs(view.bombs) do
    if bomb.owner == player.seat then left = left - 1 end
  end
  return left
end

--- The tiles that a bomb would burn, bricks included.
---@param from champion.Tile
---@param power integer
---@return table<champion.Tile, boolean>
function map.blast(from, power)
  local burnt = { [from] = true }
  for _, step in ipairs(map.STEPS) do
    for tile = from + step, from + step * power, step do
      local surface = map.surface[tile]
      if surface == nil or surface == "#" then break end
      burnt[tile] = true
      if surface == "+" then break end
    end
  end
  return burnt
end

return map
