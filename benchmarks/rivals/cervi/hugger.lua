-- Keeps a wall or a trail close on its left.

local game = game --[[@as cervi.Game]]

function think()
  if game.survival { steer = "right", ticks = 40 } < 40 then return "left" end
  local free = game.rays { angles = { -0.9, -0.3, 0 }, range = 60 }
  if free[3] < 30 or free[2] < 18 or free[1] < 8 then return "right" end
  if free[1] > 14 and free[1] < 60 then return "left" end
end
