-- A point for the last player or team alive, and nothing for a draw.

local settings = options { target = 3 } -- the points that take the match; 0 for no end

---@param result cabinet.Result
function on.round_end(result)
  for _, seat in ipairs(result.draw and {} or result.winners) do
    score.add(seat, 1)
  end

  for _, player in ipairs(players) do
    if settings.target > 0 and score.get(player.seat) >= settings.target then finish() end
  end
end

return { goal = settings.target > 0 and ("The first to win %g rounds takes the match."):format(settings.target) }
