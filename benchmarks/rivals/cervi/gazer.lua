-- Steers for the longest free line.

local game = game --[[@as cervi.Game]]

local ANGLES = { 0, -0.15, 0.15, -0.35, 0.35, -0.6, 0.6, -0.9, 0.9, -1.3, 1.3 }

function think()
  local free, best = game.rays { angles = ANGLES, range = 200 }, 1
  for index, distance in ipairs(free) do
    if distance > free[best] then best = index end
  end
  return best > 1 and (ANGLES[best] < 0 and "left" or "right") or nil
end
