-- A point for a sole survivor, and nothing for a draw.

local settings = options { target = 3 } -- the points that take the match; 0 for no end

---@param result cabinet.Result
function on.round_end(result)
  if #result.winners == 1 then score.add(result.winners[1], 1) end

  for _, player in ipairs(players) do
    if settings.target > 0 and score.get(player.seat) >= settings.target then finish() end
  end
end

return { goal = settings.target > 0 and ("The first to win %g rounds takes the match."):format(settings.target) }
