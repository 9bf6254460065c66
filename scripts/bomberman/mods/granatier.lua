-- Granatier's numbers, and its rain of bombs once the time is up.

replace_scoring()

local game = game --[[@as bomberman.Game]]

local settings = options { target = 5 } -- the rounds that take the match; 0 for no end

rules.speed, rules.kick_speed = 2, 5
rules.max_speed, rules.max_bombs, rules.max_power = 10, 10, 10
rules.flame_ms, rules.chain_ms, rules.curse_ms, rules.outlive_ms = 500, 75, 10000, 1500
rules.shields_add_up, rules.bonuses_stop_flames, rules.bonuses_cure = false, false, true
rules.round_seconds, rules.overtime_seconds = 180, 120
rules.shuffle_starts = true

--- The seconds to the next bomb, when it has rained for so long: 2 at first, 1.2 after 35 and 0.06 after 60.
---@param seconds number
local function pause_after(seconds)
  if seconds < 35 then return 2 - 0.8 * seconds / 35 end
  return math.max(0.06, 1.2 - 1.14 * (seconds - 35) / 25)
end

---@param seconds number how long it has rained
local function rain(seconds)
  local floor = {}
  for y, row in ipairs(game.view().tiles) do
    for x in row:gmatch("()[^#+o]") do floor[#floor + 1] = { x = x - 1, y = y - 1 } end
  end
  if #floor > 0 then
    local tile = floor[math.random(#floor)]
    game.add_bomb { x = tile.x, y = tile.y, power = math.random(3) == 1 and 2 or 1, fuse_ms = 1000 }
  end
  after(pause_after(seconds), function() rain(seconds + pause_after(seconds)) end)
end

function on.round_start()
  after(rules.round_seconds, function()
    banner("BOMB RAIN")
    rain(0)
  end)
end

---@param result cabinet.Result
function on.round_end(result)
  for _, seat in ipairs(result.draw and {} or result.winners) do
    score.add(seat, 1)
    if settings.target > 0 and score.get(seat) >= settings.target then finish() end
  end
end

return { goal = settings.target > 0 and ("The first to win %g rounds takes the match."):format(settings.target) }
