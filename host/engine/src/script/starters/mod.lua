-- A mod for GAME: every third round is worth extra points.
-- `cabinet list GAME` shows the rules that it can set here (rules.NAME = VALUE), the events that
-- it can hear (function on.NAME(event)) and the commands that it can give (game.NAME{...}).

-- A player changes these with --set MOD.bonus=5, where MOD is this file's name.
local settings = options { bonus = 2 }

local round = 0

function on.round_start()
  round = round + 1
  if round % 3 == 0 then banner("BONUS ROUND") end
end

---@param result cabinet.Result
function on.round_end(result)
  if round % 3 ~= 0 then return end
  for _, seat in ipairs(result.winners) do
    score.add(seat, settings.bonus)
  end
end
