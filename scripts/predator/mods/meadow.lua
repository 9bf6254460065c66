-- Grass grows, mice graze, cats hunt, and both breed and starve. The round ends when either side has died out.

replace_scoring()

local game = game --[[@as predator.Game]]

local settings = options {
  growth = 0.02, -- the chance that a bare cell grows grass, in each move
  grass = 4, -- the moves that a mouse can live on one cell of grass
  meal = 30, -- the moves that a cat can live on one mouse
  mouse_birth = 40, -- the food that a mouse has stored when it has young, with which it shares
  cat_birth = 45, -- the same for a cat
  mutation = 0.0, -- how far each number among a newborn's options may stray from its parent's, as a share
}

rules.open_ended, rules.max_moves, rules.radius, rules.moves_per_second = true, 3000, 3, 10

---@type cabinet.Layer, table<integer, number>
local grass, food -- by seat, the moves that a piece has left to live

---@param piece predator.Piece
local function enough_for_young(piece)
  return piece.side == "prey" and settings.mouse_birth or settings.cat_birth
end

---@param seat integer
local function mutated_options(seat)
  local changes = {}
  for name, value in pairs(settings.mutation > 0 and options_of(seat) or {}) do
    if math.type(value) == "float" then changes[name] = value * (1 + settings.mutation * (2 * math.random() - 1)) end
  end
  return changes
end

---@param parent predator.Piece
---@return boolean was_born
local function breed(parent)
  local child = birth(parent.seat, mutated_options(parent.seat))
  if not child then return false end
  game.respawn { seat = child, x = parent.x, y = parent.y }
  food[parent.seat] = food[parent.seat] / 2
  food[child] = food[parent.seat]
  score.add(parent.seat, 1)
  return true
end

--- Lets a move go by for a living piece.
---@param piece predator.Piece
---@return integer count how many it has become
local function live(piece)
  local seat = piece.seat
  food[seat] = (food[seat] or enough_for_young(piece) * (1 + math.random()) / 2) - 1
  if piece.side == "prey" and grass:get(piece.x, piece.y) then
    grass:set(piece.x, piece.y, nil)
    food[seat] = food[seat] + settings.grass
  end
  if food[seat] <= 0 then
    game.kill { seat = seat }
    return 0
  end
  return food[seat] >= enough_for_young(piece) and breed(piece) and 2 or 1
end

---@param chance number for each cell
local function sow(chance)
  for _ = 1, math.floor(chance * grass.width * grass.height + math.random()) do
    grass:set(math.random(grass.width) - 1, math.random(grass.height) - 1, "g")
  end
end

---@param mice integer
---@param cats integer
local function finish_round(mice, cats)
  local places = {}
  for _, player in ipairs(players) do
    places[player.seat] = (player.side == "prey" and mice or cats) > 0 and 1 or 2
  end
  end_round(places)
end

function on.round_start()
  grass, food = layer("grass", { g = 0x3f8f3a }, { through_fog = true, opacity = 0.75 }), {}
  sow(0.5)
end

---@param event predator.event.catch
function on.catch(event)
  food[event.by] = (food[event.by] or 0) + settings.meal
end

function on.tick()
  local view, counts = game.view(), { prey = 0, predator = 0 } ---@type predator.View, table<string, integer>
  for _, piece in ipairs(view.pieces) do
    if piece.alive then counts[piece.side] = counts[piece.side] + live(piece) end
  end
  sow(settings.growth)
  plot("grass", grass:count())
  plot("mice", counts.prey)
  plot("cats", counts.predator)
  if counts.prey == 0 or counts.predator == 0 or view.moves_left == 0 then
    finish_round(counts.prey, counts.predator)
  end
end

function on.round_end() finish() end

return { goal = "Keep your kind alive. Each birth is a point for the player that it descends from." }
