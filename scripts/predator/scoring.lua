-- A point for a catch, a point for surviving, and two for every seat of the winning side.

local settings = options { rounds = 5 } -- the length of a match; 0 for no end

local rounds_played = 0

---@param event predator.event.catch
function on.catch(event)
  score.add(event.by, 1)
end

---@param result cabinet.Result
function on.round_end(result)
  local view = game.view() --[[@as predator.View]]
  for _, piece in ipairs(view.pieces) do
    if piece.side == "prey" and piece.alive then score.add(piece.seat, 1) end
  end
  for _, seat in ipairs(result.winners) do
    score.add(seat, 2)
  end

  rounds_played = rounds_played + 1
  if settings.rounds > 0 and rounds_played >= settings.rounds then finish() end
end

local goal = ("The team with the most points after %g rounds wins."):format(settings.rounds)
return { goal = settings.rounds > 0 and goal }
