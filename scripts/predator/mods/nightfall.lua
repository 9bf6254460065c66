-- Everyone starts out seeing far, and sees less and less.

local game = game --[[@as predator.Game]]

local settings = options { seconds = 4 } -- between one darkening and the next

rules.radius = 6

function on.round_start()
  -- Sight stops at 1, because a radius of 0 turns the fog off.
  for radius = math.min(rules.radius - 1, 255), 1, -1 do
    after(settings.seconds * (rules.radius - radius), function()
      game.set_radius { radius = radius }
      if radius == 1 then banner("NIGHT") end
    end)
  end
end
