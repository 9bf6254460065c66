-- King of the hill: hold the hill alone to score. It moves, and the dead come back.

replace_scoring()

local game = game --[[@as bomberman.Game]]

local settings = options {
  target = 3, -- the rounds that take the match; 0 for no end
  hold = 20, -- the seconds on the hill that take a round
  stay = 15, -- the seconds before it moves
  respawn = 3, -- the seconds that the dead wait
}

local SIZE = 3 -- the hill's side, in tiles

rules.open_ended = true

define_sound("point", { wave = "sine", notes = "E6", seconds = 0.12, volume = 0.2 })

---@type cabinet.Mark, table<integer, integer>
local hill, held -- the mark; and by seat, the seconds on it

--- Any open tile with the whole hill inside the border.
local function somewhere()
  local view, places = game.view(), {} ---@type bomberman.View, grid.Cell[]
  for y = 2, view.height - 3 do
    for x = 2, view.width - 3 do
      if view.tiles[y + 1]:sub(x + 1, x + 1) == "." then places[#places + 1] = { x = x, y = y } end
    end
  end
  return places[math.random(math.max(#places, 1))] or { x = view.width // 2, y = view.height // 2 }
end

---@param one bomberman.Player
---@param other bomberman.Player
local function are_friends(one, other) return one.seat == other.seat or (one.team and one.team == other.team) end

--- Whoever is on the hill with no enemy there.
---@param everyone bomberman.Player[]
local function find_king(everyone)
  local king
  for _, player in ipairs(everyone) do
    if player.alive and math.max(math.abs(player.x - hill.x), math.abs(player.y - hill.y)) < SIZE / 2 then
      if king and not are_friends(king, player) then return nil end
      king = player
    end
  end
  return king
end

local function rank_by_time_held()
  local places = {}
  for _, player in ipairs(players) do places[player.seat] = -(held[player.seat] or 0) end
  end_round(places)
end

local function count_a_second()
  local everyone = game.view().players ---@type bomberman.Player[]
  local king = find_king(everyone)
  hill:set { owner = king and king.seat or false }
  if not king then return end
  sound("point")
  for _, player in ipairs(everyone) do
    if are_friends(king, player) then
      held[player.seat] = (held[player.seat] or 0) + 1
      badge(player.seat, "crown", held[player.seat])
    end
  end
  if held[king.seat] >= settings.hold then rank_by_time_held() end
end

function on.round_start()
  local place = somewhere()
  hill, held = mark { kind = "hill", x = place.x, y = place.y, size = SIZE, shape = "rect", data = { size = SIZE } }, {}
  hud(("Hold the hill for %g seconds"):format(settings.hold))
  every(1, count_a_second)
  every(settings.stay, function() hill:set(somewhere()) end)
  after(rules.round_seconds, rank_by_time_held)
end

---@param event bomberman.event.death
function on.death(event)
  after(settings.respawn, function() game.respawn { seat = event.seat } end)
end

---@param result cabinet.Result
function on.round_end(result)
  for _, seat in ipairs(result.draw and {} or result.winners) do
    score.add(seat, 1)
    if settings.target > 0 and score.get(seat) >= settings.target then finish() end
  end
end

return { goal = ("%g seconds alone on the hill take a round."):format(settings.hold) }
