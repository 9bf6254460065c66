-- Snakes shrink unless they eat.

local settings = options { seconds = 2 } -- between one lost cell and the next

function on.round_start()
  every(settings.seconds, function()
    for _, player in ipairs(players) do game.grow { seat = player.seat, cells = -1 } end
  end)
end
