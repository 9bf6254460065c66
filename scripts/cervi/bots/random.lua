-- Steers at random and never looks where it is going.

local CHOICES = { "left", "right", false }
local held

---@return string? button
function think()
  if math.random() < 0.1 then held = CHOICES[math.random(#CHOICES)] or nil end
  return held
end
