-- The line protocol of the original Predator vs Prey server. Its clients rely on these exact bytes.

local USAGE = "PORT PREY_TEAMS PREDATOR_TEAMS SHOW_SIDE SHOW_TEAM RADIUS"
local BUTTONS = { w = "up", a = "left", s = "down", d = "right" }
local SIDE_DIGITS = { prey = 0, predator = 1 }
local BOOLEANS = { ["true"] = true, ["false"] = false }

--- Reads the words after `cabinet serve predator`.
---@param words string[]
---@return {port: integer, rules: table}?, string? cause
function arguments(words)
  if #words ~= 6 then return nil, "the arguments are " .. USAGE end
  local values, index = {}, 0
  for name in USAGE:gmatch("%S+") do
    index = index + 1
    local word = words[index]
    if name:find("SHOW") then
      values[name] = BOOLEANS[word:lower()]
      if values[name] == nil then return nil, name .. " is true or false, not '" .. word .. "'" end
    else
      values[name] = word:find("^%d+$") and tonumber(word)
      if not values[name] then return nil, name .. " is a whole number, not '" .. word .. "'" end
    end
  end
  if values.PORT > 65535 then return nil, "PORT is at most 65535" end
  return {
    port = values.PORT,
    rules = {
      prey_teams = values.PREY_TEAMS,
      predator_teams = values.PREDATOR_TEAMS,
      show_side = values.SHOW_SIDE,
      show_team = values.SHOW_TEAM,
      radius = values.RADIUS,
      max_moves = 0,
    },
  }
end

--- Reads `type,team,id,direction`.
---@param line string
---@return {name: string, side: string, team: integer}? player
---@return string? button or with no player, the cause
function parse(line)
  local fields = { line:match("^([^,]*),([^,]*),([^,]*),([^,]*)") }
  if #fields == 0 then return nil, "a request is type,team,id,direction" end
  for index, field in ipairs(fields) do fields[index] = field:match("^%s*(.-)%s*$") end

  local side, team, id, direction = fields[1]:lower(), fields[2], fields[3], fields[4]:lower()
  if not SIDE_DIGITS[side] then return nil, "the type is predator or prey" end
  if not team:find("^0*%d$") then return nil, "the team is a number from 0 to 9" end
  if #id > 32 or not id:find("^[%w_-]+$") then return nil, "an id is 1 to 32 letters, digits, _ or -" end
  if direction == "" then return nil, "the direction is missing" end
  return { name = id, side = side, team = tonumber(team) }, BUTTONS[direction]
end

--- Makes a move on arrival.
---@param seat integer
---@param button predator.Button
function move(seat, button)
  game.move { seat = seat, button = button }
end

--- Bots and browsers may have names that would break the format.
---@param piece predator.Piece
---@return string
local function spell(piece)
  local id = piece.name:find("^[%w_-]+$") and piece.name or piece.name:gsub("[^%w_-]", "_")
  return SIDE_DIGITS[piece.side] .. piece.team .. id:sub(1, 32) .. "|"
end

--- The board as the seat sees it.
---@param view predator.View
---@return string
local function map(view)
  local pieces = {}
  for _, piece in ipairs(view.pieces) do
    if piece.alive then pieces[piece.y * view.width + piece.x] = spell(piece) end
  end

  local me, reach = view.me, view.radius == 0 and math.huge or view.radius
  local left, right, floor = me.x - reach, me.x + reach, ("."):byte()
  local cells = {}
  for row, tiles in ipairs(game.tiles {}) do
    local y = row - 1
    local is_row_in_sight = math.abs(y - me.y) <= reach
    for x = 0, view.width - 1 do
      local is_empty = is_row_in_sight and x >= left and x <= right and tiles:byte(x + 1) == floor
      cells[#cells + 1] = pieces[y * view.width + x] or is_empty and "," or "X"
    end
    cells[#cells + 1] = ";"
  end
  return table.concat(cells)
end

--- Words the answer.
---@param view predator.View? absent for a client that has no piece
---@param outcome {places: integer[], winners: integer[], side: string?}? present once the round is over
---@return string
function reply(view, outcome)
  if view and not view.me.alive then return "you got eated" end
  if outcome then return outcome.side == "prey" and "Game over, prey win!" or "Game over, predators win!" end
  return view and map(view) or "error: your piece has left the board"
end
