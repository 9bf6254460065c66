-- A point for each rival that crashes into your trail.

local settings = options { points = 1 }

---@param event cervi.event.crash
function on.crash(event)
  if event.by and event.by ~= event.seat then score.add(event.by, settings.points) end
end
