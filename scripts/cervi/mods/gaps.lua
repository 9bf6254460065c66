-- Trails have holes to slip through.

local game = game --[[@as cervi.Game]]

local settings = options {
  size = 12, -- the length of a hole, in pixels
  seconds = 2, -- the usual time between holes
}

--- Draws for a while, leaves a hole, and starts again.
---@param seat integer
local function trail(seat)
  game.set_pen { seat = seat, down = true }
  after(settings.seconds * (0.5 + math.random()), function()
    game.set_pen { seat = seat, down = false }
    after(settings.size / game.view().worms[seat].speed, function() trail(seat) end)
  end)
end

function on.round_start()
  for _, player in ipairs(players) do trail(player.seat) end
end
