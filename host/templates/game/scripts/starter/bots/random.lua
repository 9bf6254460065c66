-- Wanders about.

local BUTTONS = { "up", "down", "left", "right" }

---@return string button
function think()
  return BUTTONS[math.random(#BUTTONS)]
end
