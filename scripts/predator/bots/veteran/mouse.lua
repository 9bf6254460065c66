-- The veteran as a mouse: keep away from the cats, and keep as many ways out as possible.

local grid = require "grid"
local game = game --[[@as predator.Game]]

local THREAT_COLOR, ESCAPE_COLOR = 0xff5f56, 0x7fe6a8
--- Moves for which a cat that has gone out of sight still counts.
local WARY = 6
--- An exit is a cell this many steps away. A short dead end has none.
local HORIZON = 5
--- A cat this far away is no threat yet.
local FAR = 2 * HORIZON
--- How many exits a step of distance from the cats is worth.
local GAP_WORTH = 3
--- Nearer to an edge than this, a cat could come over it unseen.
local SAFE_MARGIN = 2
--- What a step nearer to cheese is worth, as long as the cats are this many steps away.
local CHEESE_WORTH, BOLD_GAP = 12, 3

local mouse = {}

---@param view predator.View
---@param cats veteran.Sighting[]
---@return veteran.Sighting[]
local function threats_among(view, cats)
  local threats = {}
  for _, cat in ipairs(cats) do
    if view.tick - cat.tick <= WARY and grid.distance(view, view.me, cat) <= FAR then
      threats[#threats + 1] = cat
      draw.circle(cat.x, cat.y, 0.6, THREAT_COLOR)
    end
  end
  return threats
end

--- The steps to the nearest edge, as far as they matter.
---@param view predator.View
---@param cell grid.Cell
local function margin(view, cell)
  return math.min(cell.x, cell.y, view.width - 1 - cell.x, view.height - 1 - cell.y, SAFE_MARGIN)
end

---@param view predator.View
---@return grid.Cell[]
local function find_exits(view)
  local around, exits = grid.around(view, view.me, HORIZON), {}
  local steps = game.distances { from = { view.me }, to = around }
  for i, cell in ipairs(around) do
    if steps[i] == HORIZON then exits[#exits + 1] = cell end
  end
  return exits
end

--- How many exits a mouse that takes this step reaches before any cat.
---@param step grid.Cell
---@param exits grid.Cell[]
---@param cat_steps (integer?)[] to each exit
local function count_open(step, exits, cat_steps)
  local open = 0
  for i, steps in ipairs(game.distances { from = { step }, to = exits }) do
    if steps + 1 < (cat_steps[i] or math.huge) then open = open + 1 end
  end
  return open
end

--- What it smells under the mod `cheese`.
---@param view predator.View
---@return grid.Cell[]
local function find_cheese(view)
  local cheese = {}
  for _, mark in ipairs(view.marks) do
    if mark.kind == "smell" then cheese[#cheese + 1] = { x = mark.x // 1, y = mark.y // 1 } end
  end
  return cheese
end

---@param view predator.View
---@param cats veteran.Sighting[]
---@return string? button
function mouse.think(view, cats)
  local threats, cheese = threats_among(view, cats), find_cheese(view)
  if #threats == 0 and #cheese == 0 and margin(view, view.me) == SAFE_MARGIN then return nil end

  local choices = game.moves {} --[[@as table[] ]]
  choices[#choices + 1] = { x = view.me.x, y = view.me.y }
  local gaps = game.distances { from = threats, to = choices }
  local walks = #cheese > 0 and game.distances { from = cheese, to = choices } or {}
  for i, choice in ipairs(choices) do
    choice.gap = gaps[i] or FAR
    choice.appetite = walks[i] and choice.gap >= BOLD_GAP and CHEESE_WORTH * (view.width + view.height - walks[i]) or 0
  end

  local exits = find_exits(view)
  local cat_steps = game.distances { from = threats, to = exits }
  local choice = grid.best(choices, function(step)
    if step.gap <= 1 then return math.random() - 1 end -- in a cat's reach, so a last resort
    local safety = count_open(step, exits, cat_steps) + GAP_WORTH * step.gap + margin(view, step)
    return safety + math.random() / 2 + step.appetite
  end)
  if not choice then return nil end
  draw.line(view.me.x, view.me.y, choice.x, choice.y, ESCAPE_COLOR)
  return choice.button
end

return mouse
