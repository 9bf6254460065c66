-- A caught mouse turns into a cat and plays on. A mouse scores for each one that it outlasts.

replace_scoring()

local game = game --[[@as predator.Game]]

local settings = options {
  rounds = 5, -- the length of a match; 0 for no end
  squeak = 5, -- the moves between two squeaks of the last mouse; 0 for none
}

define_sound("squeak", { wave = "sine", notes = "A6 C7", slide = 4, seconds = 0.06, volume = 0.2 })

---@type table<integer, integer>, cabinet.Mark?
local infected, squeak -- by seat, how many mice outlasted it; and the latest squeak

local function announce()
  hud(("Mice left: %d"):format(game.view().prey_left))
  publish("infected", infected) -- so that a bot can tell a mouse that it remembers from a new cat
end

function on.round_start()
  infected, squeak = {}, nil
  announce()
end

function on.leave(seat, in_round)
  if in_round then infected[seat] = nil end
end

--- The cats that began the hunt come first, and then the mice by how long they lasted.
local function end_hunt()
  local places = {}
  for _, player in ipairs(players) do places[player.seat] = infected[player.seat] or -1 end
  end_round(places)
end

---@param event predator.event.catch
function on.catch(event)
  local view, team = game.view(), 0 ---@type predator.View, integer
  for _, piece in ipairs(view.pieces) do
    if piece.seat == event.by then team = piece.team end
    if piece.seat == event.by or (piece.side == "prey" and piece.alive) then score.add(piece.seat, 1) end
  end
  game.set_side { seat = event.seat, side = "predator", team = team }
  game.respawn { seat = event.seat }
  infected[event.seat] = view.prey_left
  badge(event.seat, "skull")
  banner("INFECTED", event.seat)
  announce()
end

--- The last mouse gives itself away now and then, so that the cats don't search for ever.
---@param tick integer
function on.tick(tick)
  local view = game.view() --[[@as predator.View]]
  if view.prey_left == 0 and next(infected) then return end_hunt() end
  if settings.squeak == 0 or view.prey_left ~= 1 or tick % settings.squeak ~= 0 then return end
  for _, piece in ipairs(view.pieces) do
    if piece.side == "prey" and piece.alive then
      if squeak then squeak:remove() end
      squeak = mark {
        kind = "squeak", x = piece.x, y = piece.y, shape = "ring", owner = piece.seat,
        through_fog = true, data = { seat = piece.seat, tick = tick },
      }
      sound("squeak")
    end
  end
end

---@param result cabinet.Result
function on.round_end(result)
  for _, seat in ipairs(result.winners) do score.add(seat, 2) end
  if settings.rounds > 0 and result.round >= settings.rounds then finish() end
end

return { goal = "Last as a mouse, or catch them all. The team with the most points wins." }
