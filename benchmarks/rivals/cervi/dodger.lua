-- Takes whichever of a few turns lives longest.

local game = game --[[@as cervi.Game]]

function think()
  local best, button = game.survival { ticks = 150 }, nil
  for _, turn_ticks in ipairs { 6, 16, 30, 50 } do
    for _, side in ipairs { "left", "right" } do
      local lived = game.survival { steer = side, turn_ticks = turn_ticks, ticks = 150 }
      if lived > best then best, button = lived, side end
    end
  end
  return button
end
