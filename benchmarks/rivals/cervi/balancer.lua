-- Keeps as much room on its left as on its right.

local game = game --[[@as cervi.Game]]

function think()
  local free = game.rays { angles = { -1.2, -0.7, -0.3, 0, 0.3, 0.7, 1.2 }, range = 150 }
  local left, right = free[1] + free[2] + free[3], free[5] + free[6] + free[7]
  if free[4] < 60 or math.abs(left - right) > 60 then return left > right and "left" or "right" end
end
