-- A point for winning a round; alone, a point for each apple.

local settings = options { target = 5 } -- the points that take the match; 0 for no end

---@param event { seat: integer }
function on.eat(event)
  if #players == 1 then score.add(event.seat, 1) end
end

---@param result cabinet.Result
function on.round_end(result)
  if #players == 1 then return finish() end
  for _, seat in ipairs(result.draw and {} or result.winners) do
    score.add(seat, 1)
    if settings.target > 0 and score.get(seat) >= settings.target then finish() end
  end
end

if #players == 1 then return { goal = "Eat all the apples that you can." } end
return { goal = settings.target > 0 and ("The first to win %g rounds takes the match."):format(settings.target) }
