-- The string functions that take patterns, rebuilt on a matcher that pays for each of its steps.

--- Finds the first match at or after `from` that doesn't end at `not_ending_at`, and gives its
--- first and last position, then its captures.
---@alias cabinet.host.Scan fun(text: string, pattern: string, from: integer, not_ending_at?: integer): ...

---@type cabinet.host.Scan, fun(text: string, wanted: string, from: integer): ...
local scan, scan_plain = ...

local error, select, tonumber, type = error, select, tonumber, type
local byte, sub, concat = string.byte, string.sub, table.concat
local CARET = byte("^")

---@type table<string, any>
local strings = string

--- Where to start, from a position that may count from the end.
local function start(text, from)
  if from == nil or from == 0 then return 1 end
  if from > 0 then return from end
  from = #sub(text, 1) + from + 1
  return from > 1 and from or 1
end

--- The captures of a match, or else the whole of it.
local function captures(text, first, last, ...)
  if first == nil then return nil end
  if select("#", ...) == 0 then return sub(text, first, last) end
  return ...
end

function strings.find(text, pattern, from, plain)
  return (plain and scan_plain or scan)(text, pattern, start(text, from))
end

function strings.match(text, pattern, from)
  return captures(text, scan(text, pattern, start(text, from)))
end

function strings.gmatch(text, pattern, from)
  -- An anchor would stop the iteration, so here a caret is an ordinary character.
  if byte(pattern) == CARET then pattern = "%" .. pattern end
  local position, previous = start(text, from), nil
  local function advance(first, last, ...)
    if first == nil then return nil end
    position, previous = last + 1, last
    return captures(text, first, last, ...)
  end
  return function() return advance(scan(text, pattern, position, previous)) end
end

--- A replacement string with its `%0` to `%9` filled in.
local function expand(template, whole, ...)
  local parts, position = {}, 1
  while true do
    local mark = scan_plain(template, "%", position)
    parts[#parts + 1] = sub(template, position, (mark or 0) - 1)
    if not mark then return concat(parts) end
    local letter = sub(template, mark + 1, mark + 1)
    local index = tonumber(letter)
    if letter ~= "%" and not index then error("invalid use of '%' in replacement string") end
    if index and index > select("#", ...) then error("invalid capture index in replacement string") end
    parts[#parts + 1] = letter == "%" and "%" or index == 0 and whole or (select(index --[[@as integer]], ...))
    position = mark + 2
  end
end

local function replacement(with, whole, ...)
  local value
  if type(with) == "function" then
    value = with(...)
  elseif type(with) == "table" then
    value = with[...]
  else
    value = expand(with, whole, ...)
  end
  if value and type(value) ~= "string" and type(value) ~= "number" then
    error("invalid replacement value (a " .. type(value) .. ")")
  end
  return value or whole
end

local REPLACES = { string = true, number = true, table = true, ["function"] = true }

function strings.gsub(text, pattern, with, most)
  if not REPLACES[type(with)] then error("bad argument #3 to 'gsub' (string, table or function expected)") end
  local parts, count, position, previous = {}, 0, 1, nil
  local function replace(first, last, ...)
    if first == nil then return false end
    parts[2 * count + 1] = sub(text, position, first - 1)
    parts[2 * count + 2] = replacement(with, sub(text, first, last), captures(text, first, last, ...))
    count, position, previous = count + 1, last + 1, last
    return byte(pattern) ~= CARET
  end
  local going = true
  while going and (most == nil or count < most) do going = replace(scan(text, pattern, position, previous)) end
  return concat(parts) .. sub(text, position), count
end
