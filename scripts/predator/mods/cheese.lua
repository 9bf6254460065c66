-- The mice win only by eating enough cheese before time runs out, so hiding doesn't pay.

local game = game --[[@as predator.Game]]

local settings = options {
  each = 10, -- pieces that the mice must eat, for every one of them
  pieces = 2, -- on the board at once
}

define_sound("nibble", { wave = "triangle", notes = "C6 E6 C6 G6", seconds = 0.04, volume = 0.25 })

---@type {cheese: cabinet.Mark, smell: cabinet.Mark}[], table<integer, integer>, integer, number
local pieces, eaten_by, eaten, needed

---@param side string
local function seats_of(side)
  local seats = {}
  for _, player in ipairs(players) do
    if player.side == side then seats[#seats + 1] = player.seat end
  end
  return seats
end

--- A cell that some piece has to walk a few steps to, or failing that, any at all.
---@return grid.Cell
local function somewhere()
  local view, samples = game.view(), {} ---@type predator.View, grid.Cell[]
  for index = 1, 50 do samples[index] = { x = math.random(view.width) - 1, y = math.random(view.height) - 1 } end
  local steps = game.distances { seat = players[1].seat, from = view.pieces, to = samples }
  for index, cell in ipairs(samples) do
    if (steps[index] or 0) >= 2 then return cell end
  end
  return samples[1]
end

--- Cats have to come across it. Mice smell it through the fog.
local function put_cheese()
  local cell = somewhere()
  local x, y = cell.x, cell.y
  return {
    smell = mark { kind = "smell", x = x, y = y, shape = "ring", seats = seats_of("prey"), through_fog = true },
    cheese = mark { kind = "cheese", x = x, y = y, size = 0.6 },
  }
end

local function announce()
  needed = math.max(needed, settings.each * #seats_of("prey")) -- a mouse that goes leaves its share behind
  hud(("Cheese eaten: %d of %g"):format(eaten, needed))
  publish("cheese", { eaten = eaten, needed = needed })
end

---@param side string
local function win(side)
  local places = {}
  for _, player in ipairs(players) do places[player.seat] = player.side == side and 1 or 2 end
  end_round(places)
end

---@param seat integer
---@param index integer of the piece
local function eat(seat, index)
  pieces[index].cheese:remove()
  pieces[index].smell:remove()
  pieces[index], eaten, eaten_by[seat] = put_cheese(), eaten + 1, (eaten_by[seat] or 0) + 1
  score.add(seat, 1)
  badge(seat, "cheese", eaten_by[seat])
  sound("nibble")
  announce()
end

function on.round_start()
  pieces, eaten_by, eaten, needed = {}, {}, 0, settings.each
  for index = 1, #players > 0 and settings.pieces or 0 do pieces[index] = put_cheese() end
  announce()
end

function on.side_change()
  for _, piece in ipairs(pieces) do piece.smell:set { seats = seats_of("prey") } end
  announce()
end

function on.join(_, in_round)
  if in_round then (#pieces == 0 and on.round_start or on.side_change)() end
end

function on.tick()
  local view = game.view() --[[@as predator.View]]
  for _, mouse in ipairs(view.pieces) do
    for index, piece in ipairs(mouse.side == "prey" and mouse.alive and pieces or {}) do
      if mouse.x == piece.cheese.x and mouse.y == piece.cheese.y then eat(mouse.seat, index) end
    end
  end
  if eaten >= needed then
    win("prey")
  elseif view.moves_left == 0 then
    win("predator")
  end
end
