-- `print`, which writes a table as Lua that loads.

---@type cabinet.host.Tools, fun(value: any, is_key: boolean): string, fun(text: string)
local tools, literal, write = ...
local concat, own_text, pack = tools.concat, tools.own_text, table.pack
local pairs, tostring, type = pairs, tostring, type

---@type table<string, any>
local globals = _G

-- Lua reads tables that are 200 deep. One that holds itself can't be read back, and is only sketched.
-- So is a web of shared tables, which doubles at each level when written out.
local DEEPEST, DEEPEST_SKETCH, MOST_REPEATS = 150, 5, 200
local HAS_LITERAL = { string = true, number = true, boolean = true }

--- The tables that are open or closed, how deep the next may be, and the count of repeats.
---@alias cabinet.host.Way table<any, any>

---@param value any
---@param way cabinet.host.Way
---@param depth integer
---@return string
local function written(value, way, depth)
  if HAS_LITERAL[type(value)] then return (literal(value, false)) end
  if type(value) ~= "table" or own_text(value) then return (literal(tostring(value), false)) end
  if way[value] == false then way.repeats = way.repeats + 1 end
  if way[value] or way.repeats > MOST_REPEATS then way.deepest = DEEPEST_SKETCH end
  if way[value] or depth >= way.deepest then return "{...}" end
  way[value] = true
  local parts, listed = {}, 0
  for key, item in pairs(value) do
    local text = written(item, way, depth + 1)
    if key == listed + 1 then
      listed = key
    elseif HAS_LITERAL[type(key)] then
      text = literal(key, true) .. " = " .. text
    else
      text = "[" .. written(key, way, depth + 1) .. "] = " .. text
    end
    parts[#parts + 1] = text
  end
  way[value] = false
  return "{" .. concat(parts, ", ") .. "}"
end

function globals.print(...)
  local values = pack(...)
  for index = 1, values.n do
    local value = values[index]
    values[index] = own_text(value) or type(value) == "table" and written(value, { deepest = DEEPEST, repeats = 0 }, 0)
      or tostring(value)
  end
  write(concat(values, "\t", 1, values.n))
end
