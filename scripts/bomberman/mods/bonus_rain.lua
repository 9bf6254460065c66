-- Bonuses keep falling on open ground.

local game = game --[[@as bomberman.Game]]

local settings = options {
  seconds = 3, -- between bonuses
  letter = "G", -- as in an arena: G for a good one, R for any, P for power, and so on
}

local function drop_bonus()
  local ground = {}
  for y, row in ipairs(game.view().tiles) do
    for x in row:gmatch("()%.") do
      ground[#ground + 1] = { x = x - 1, y = y - 1, tile = "G" .. settings.letter }
    end
  end
  if #ground > 0 then game.set_tile(ground[math.random(#ground)]) end
end

function on.round_start()
  every(settings.seconds, drop_bonus)
end
