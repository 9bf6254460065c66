-- Presses a button at random, or none.

local BUTTONS = { "BUTTONS" }

---@return string? button
function think()
  return BUTTONS[math.random(#BUTTONS + 1)]
end
