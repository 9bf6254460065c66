-- A bot for GAME that presses buttons at random.
-- `cabinet list GAME` shows the queries that it can ask, as game.NAME{...}.

local BUTTONS = { "BUTTONS" }

--- Called before each decision. What it returns is held until the next one.
---@param view cabinet.View what this seat can see; try print(view)
---@return string|string[]|nil buttons
function think(view)
  if view.tick == 0 then print("round", view.round, "in seat", view.seat) end
  return BUTTONS[math.random(#BUTTONS)]
end
