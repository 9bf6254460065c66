-- How well off a player is: the time to spare on the way to shelter, and the shelters that a foe can't cut off.

local map = require "map"

local RANGE = 6 -- the steps that are looked at
local AT_EASE_MS = 400 -- more time to spare than this is no safer
local CONTESTED_MS = 120 -- what a way out is worth when the foe can just block it
local ROOM_MS = 60 -- what the logarithm of its shelters is worth
local SHIELD_MS = 400 -- what a shield is worth
local CLEAR_MS = 100 -- a lead that leaves no doubt about who has a shelter

local race = { DOOMED_MS = -1000 }

---@class champion.Run
---@field walker bomberman.Player
---@field order champion.Tile[] the nearest first
---@field before table<champion.Tile, champion.Tile>
---@field arrival table<champion.Tile, number> in milliseconds
---@field spare table<champion.Tile, number> the least time to spare on the way

--- When a walker can be on each tile nearby, waiting for flames to go out where it has to.
---@param walker bomberman.Player
---@param hazards champion.Hazards
---@return champion.Run
function race.run(walker, hazards)
  local start, pace = map.tile_of(walker), 1000 / walker.speed
  local floor, bombs, fires, steps = map.floor, hazards.bombs, hazards.fires, map.STEPS
  local right, down = (walker.x + 0.5) % 1, (walker.y + 0.5) % 1
  local to_border = { down, 1 - down, right, 1 - right }
  local order, before, length = { start }, {}, { [start] = 0 }
  local arrival, spare = { [start] = 0 }, { [start] = AT_EASE_MS }
  for _, from in ipairs(order) do
    if length[from] == RANGE then break end
    local fire = fires[from]
    -- Whoever lives in a flame has a shield up.
    local deadline = fire and fire.from_ms > 0 and arrival[from] < fire.until_ms and fire.from_ms or math.huge
    for way = 1, 4 do
      local to = from + steps[way]
      if floor[to] and not arrival[to] and not bombs[to] then
        local ms, ahead = from == start and to_border[way] * pace or arrival[from] + pace, fires[to]
        if ahead and ms < ahead.until_ms and ms + pace / 2 > ahead.from_ms then ms = ahead.until_ms end
        if ms < deadline then
          order[#order + 1], before[to], length[to] = to, from, length[from] + 1
          arrival[to], spare[to] = ms, math.min(spare[from], deadline - ms)
        end
      end
    end
  end
  return { walker = walker, order = order, before = before, arrival = arrival, spare = spare }
end

--- In milliseconds to spare, or what is as good.
---@param run champion.Run
---@param hazards champion.Hazards
---@param blocker champion.Run? a foe with a bomb in hand
---@return number
function race.safety(run, hazards, blocker)
  local blocked_at, shields = blocker and blocker.arrival or {}, run.walker.shields
  local leads, best, room = {}, nil, 0
  for _, tile in ipairs(run.order) do
    local arrival, fire, before = run.arrival[tile], hazards.fires[tile], run.before[tile]
    local lead = before and math.min(leads[before], (blocked_at[tile] or math.huge) - arrival) or math.huge
    leads[tile] = lead
    if not fire or arrival >= fire.until_ms then
      local spare = math.min(run.spare[tile], math.max(CONTESTED_MS + lead, CONTESTED_MS / 2 + lead / 20))
      if not best or spare > best then best = spare end
      room = room + (lead > CLEAR_MS and 1 or lead > -CLEAR_MS and 0.6 + 0.4 * lead / CLEAR_MS or 0.2)
    end
  end
  if not best then return shields > 0 and SHIELD_MS * (shields - 0.5) or race.DOOMED_MS end
  return best + ROOM_MS * math.log(1 + room) + SHIELD_MS * shields
end

return race
