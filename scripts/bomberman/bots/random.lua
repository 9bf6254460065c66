-- Wanders at random, and now and then drops a bomb.

local DIRECTIONS = { "up", "down", "left", "right" }
local TURN_CHANCE, BOMB_CHANCE = 0.2, 0.01

local direction ---@type bomberman.Direction?

---@return bomberman.Button[]
function think()
  if not direction or math.random() < TURN_CHANCE then direction = DIRECTIONS[math.random(#DIRECTIONS)] end
  return { direction, math.random() < BOMB_CHANCE and "bomb" or nil }
end
