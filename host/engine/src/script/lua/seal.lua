-- Closes every way out of a fresh Lua state, and every way to work without paying.
-- A library function that could loop for long on its own is charged first, or made to call back into Lua.

---@class cabinet.host.Native
---@field charge fun(work: number) raises once the budget is spent
---@field explain fun(error: any): string
---@field traceback fun(level: integer): string

---@type cabinet.host.Native, integer
local native, seed = ...
local charge, explain = native.charge, native.explain

-- The script may change any global, so hold on to the originals.
local error, next, rawget, select, type = error, next, rawget, select, type
local setmetatable, tostring = setmetatable, tostring
local collectgarbage, load, xpcall = collectgarbage, load, xpcall
local concat, insert, move, remove, sort = table.concat, table.insert, table.move, table.remove, table.sort
local create, wrap = coroutine.create, coroutine.wrap
local find, format, gsub, rep = string.find, string.format, string.gsub, string.rep
local randomseed, tointeger = math.randomseed, math.tointeger

-- The replacements below go through these, because they differ from the standard's declarations.
---@type table<string, any>, table<string, any>, table<string, any>, table<string, any>, table<string, any>
local globals, tables, strings, coroutines, maths = _G, table, string, coroutine, math

globals.dofile, globals.loadfile, globals.warn, strings.dump = nil, nil, nil, nil

---@param value any
---@param kind type
---@param name string the function that was called
local function expect(value, kind, name)
  if type(value) ~= kind then
    error(format("bad argument to '%s' (%s expected, got %s)", name, kind, type(value)))
  end
end

-- Errors ------------------------------------------------------------------------------------------

--- Leaves a script's own error values alone, and makes the host's into strings.
local function plain(problem)
  local kind = type(problem)
  if kind == "userdata" or kind == "string" and find(problem, "^%[cabinet%]") then return explain(problem) end
  return problem
end

local function protected(body, ...) return xpcall(body, plain, ...) end
globals.pcall = protected

function globals.xpcall(body, handler, ...)
  expect(handler, "function", "xpcall")
  return xpcall(body, function(problem) return (select(2, protected(handler, plain(problem)))) end, ...)
end

local function traceback(message, level, ...)
  if type(message) == "thread" then return traceback(level, ...) end
  if message ~= nil and type(message) ~= "string" and type(message) ~= "number" then return message end
  return (message and message .. "\n" or "") .. native.traceback(tointeger(level or 1) or 1)
end
globals.debug = { traceback = traceback }

local function passed_on(succeeded, ...)
  if succeeded then return ... end
  error((...), 0)
end

--- Makes the host's errors plain within a coroutine too.
---@param body function
local function guarded(body, name)
  expect(body, "function", name)
  return function(...) return passed_on(protected(body, ...)) end
end

function coroutines.create(body) return create(guarded(body, "create")) end
function coroutines.wrap(body) return wrap(guarded(body, "wrap")) end

-- Memory and code ---------------------------------------------------------------------------------

function globals.setmetatable(object, metatable)
  -- Finalizers run where they can't be stopped.
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then error("__gc is not available") end
  return setmetatable(object, metatable)
end

function globals.collectgarbage(option)
  if option == "count" then return collectgarbage("count") end
  return 0
end

function globals.load(text, _, _, ...)
  expect(text, "string", "load")
  charge(#text)
  return load(text, "=load", "t", ...)
end

-- Long loops in C ---------------------------------------------------------------------------------

function strings.rep(text, count, separator)
  if text == "" and (separator or "") == "" then return "" end
  return rep(text, count, separator)
end

--- Charges for going from `first` to `last`. It gives them back as true integers, because a script
--- can change what arithmetic on anything else does.
---@return integer, integer
local function charged_range(first, last)
  first, last = tointeger(first), tointeger(last)
  if not (first and last) then error("a position in a list must be a whole number") end
  charge(last + 0.0 - first)
  return first, last
end

local function charged_move(from, first, last, ...)
  first, last = charged_range(first, last)
  return move(from, first, last, ...)
end
tables.move = charged_move

-- These ask for the length once, because `__len` may give another answer each time.
function tables.insert(list, ...)
  if select("#", ...) ~= 2 then return insert(list, ...) end
  expect(list, "table", "insert")
  local size, position, value = #list, ...
  expect(position, "number", "insert")
  if position < 1 or position - 1 > size then error("bad argument #2 to 'insert' (position out of bounds)") end
  charged_move(list, position, size, position + 1)
  list[position] = value
end

function tables.remove(list, position)
  if position == nil then return remove(list) end
  expect(list, "table", "remove")
  local size = #list
  if position ~= size and (position < 1 or position - 1 > size) then
    error("bad argument #2 to 'remove' (position out of bounds)")
  end
  local value = list[position]
  charged_move(list, position + 1, size, position)
  list[position > size and position or size] = nil
  return value
end

function tables.concat(list, separator, first, last)
  expect(list, "table", "concat")
  return concat(list, separator, charged_range(first or 1, last or #list))
end

local function ascending(a, b) return a < b end

function tables.sort(list, before)
  sort(list, before and function(a, b) return before(a, b) end or ascending)
end

-- Chance and addresses ----------------------------------------------------------------------------

local function reseed(new_seed)
  seed = new_seed
  randomseed(seed)
end
reseed(seed)

-- With no argument, Lua would seed from the clock.
function maths.randomseed(...)
  if select("#", ...) == 0 then return randomseed(seed) end
  return randomseed(...)
end

local HAS_ADDRESS = { table = true, ["function"] = true, thread = true, userdata = true }
local numbers, numbered = {}, 0

--- What `tostring` gives, unless that shows an address.
---@return string?
local function own_text(value)
  local text = tostring(value)
  if HAS_ADDRESS[type(value)] and find(text, format("%p", value), 1, true) then return nil end
  return text
end

--- Numbers objects in the order asked, because an address differs from run to run.
local function stable_tostring(value)
  local text = own_text(value)
  if text then return text end
  if not numbers[value] then
    numbered = numbered + 1
    numbers[value] = numbered
  end
  return format("%s: 0x%08x", type(value), numbers[value])
end
globals.tostring = stable_tostring

local pack, unpack = table.pack, table.unpack

function strings.format(template, ...)
  if find(template, "p", 1, true) and find(gsub(template, "%%%%", ""), "%%[-%d.]*p") then
    error("%p is not available")
  end
  local values = pack(...)
  for index = 1, values.n do
    if HAS_ADDRESS[type(values[index])] then values[index] = stable_tostring(values[index]) end
  end
  return format(template, unpack(values, 1, values.n))
end

-- For the host ------------------------------------------------------------------------------------

--- A table that reads as `current()` does, and whose every write goes to `assign`.
---@param current fun(): table
---@param assign fun(key: any, value: any)
local function proxy(current, assign)
  return setmetatable({}, {
    __index = function(_, key) return current()[key] end,
    __newindex = function(_, key, value) assign(key, value) end,
    __len = function() return #current() end,
    __pairs = function() return function(_, key) return next(current(), key) end end,
    __metatable = false,
  })
end

--- Makes every table inside `values` read-only.
---@param values table
---@param refuse fun()
local function freeze_inside(values, refuse)
  for key, value in next, values do
    if type(value) == "table" then
      freeze_inside(value, refuse)
      values[key] = proxy(function() return value end, refuse)
    end
  end
  return values
end

---@class cabinet.host.Tools
local tools = {
  concat = concat,
  expect = expect,
  freeze_inside = freeze_inside,
  own_text = own_text,
  proxy = proxy,
  reseed = reseed,
}
return tools
