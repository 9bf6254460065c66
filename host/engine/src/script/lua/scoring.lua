-- A point for each rival who is placed behind you; alone, a point for a win.

local settings = options { rounds = 5 } -- the length of a match; 0 for no end

---@param result cabinet.Result
function on.round_end(result)
  for _, player in ipairs(players) do
    local place = result.places[player.seat]
    local points = #players == 1 and place == 1 and 1 or 0
    for _, rival in ipairs(players) do
      if place and (result.places[rival.seat] or 0) > place then points = points + 1 end
    end
    score.add(player.seat, points)
  end
  if settings.rounds > 0 and result.round >= settings.rounds then finish() end
end

local GOAL = "The most points after %g rounds win. Each rival that you beat is worth one."
return { goal = settings.rounds > 0 and #players ~= 1 and GOAL:format(settings.rounds) }
