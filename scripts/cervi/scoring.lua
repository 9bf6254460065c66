-- A point for first place, and bonuses for a streak of wins with no draw.

local settings = options { target = 25 } -- the score that ends the match; 0 for no end

--- By the length of the streak that earns them.
local BONUSES = {
  [3] = { points = 3, banner = "HATRICK" },
  [10] = { points = 10, banner = "EXTRA HATRICK" },
}

---@type integer?, integer
local streak_holder, streak = nil, 0

---@param winners integer[] one player or one team, or nobody
local function reward_streak(winners)
  local winner = winners[1]
  streak = winner == streak_holder and streak + 1 or 1
  streak_holder = winner
  local bonus = BONUSES[streak]
  if winner and bonus then
    for _, seat in ipairs(winners) do score.add(seat, bonus.points) end
    banner(bonus.banner, winner)
  end
end

--- A streak is the player's, and doesn't go with the seat.
---@param seat integer
function on.leave(seat)
  if seat == streak_holder then streak_holder = nil end
end

---@param result cabinet.Result
function on.round_end(result)
  for _, seat in ipairs(result.winners) do
    score.add(seat, 1)
  end
  reward_streak(result.draw and {} or result.winners)

  for _, player in ipairs(players) do
    if settings.target > 0 and score.get(player.seat) >= settings.target then finish() end
  end
end

return { goal = settings.target > 0 and ("The first to %g points wins. A round is worth one."):format(settings.target) }
