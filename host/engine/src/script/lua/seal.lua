-- Closes every way out of a fresh Lua state. Lua's own C counts the work.

---@class cabinet.host.Native
---@field explain fun(error: any): string
---@field has_tostring fun(object: table): boolean
---@field refusal fun(message: string): function one that raises it. Being native, it keeps the line of a tail call
---@field traceback fun(level: integer): string

---@type cabinet.host.Native, integer
local native, seed = ...
local explain = native.explain

-- The script may change any global, so hold on to the originals.
local error, next, select, type = error, next, select, type
local setmetatable, tostring = setmetatable, tostring
local collectgarbage, load, xpcall = collectgarbage, load, xpcall
local create, wrap = coroutine.create, coroutine.wrap
local find, format = string.find, string.format
local randomseed, tointeger = math.randomseed, math.tointeger

-- The replacements below go through these, because they differ from the standard's declarations.
---@type table<string, any>, table<string, any>, table<string, any>, table<string, any>
local globals, strings, coroutines, maths = _G, string, coroutine, math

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

function globals.collectgarbage(option)
  if option == "count" then return collectgarbage("count") end
  return 0
end

function globals.load(text, _, _, ...)
  expect(text, "string", "load")
  return load(text, "=load", "t", ...)
end

-- Files and the clock -----------------------------------------------------------------------------

--- A library that may be mentioned, as others do while they load, and whose functions refuse.
---@param name string
---@param functions string their names, each between spaces
---@param fields table
local function closed(name, functions, fields)
  local function refusal(_, key)
    if type(key) ~= "string" or not find(functions, " " .. key .. " ", 1, true) then return nil end
    return native.refusal(name .. key .. ": a script can't reach files or the clock, and math.random is already seeded")
  end
  return setmetatable(fields, { __index = refusal })
end

local file = closed("file:", " close flush lines read seek setvbuf write ", {})
local STREAMS = { stdin = file, stdout = file, stderr = file }
globals.io = closed("io.", " close flush input lines open output popen read tmpfile type write ", STREAMS)
globals.os = closed("os.", " clock date difftime execute exit remove rename setlocale time tmpname ", {})
globals.os.getenv = function() return nil end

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

local HAS_NUMBER = { table = true, ["function"] = true, thread = true }

--- What `tostring` gives, unless that is only an object's number.
---@return string?
local function own_text(value)
  if not HAS_NUMBER[type(value)] or type(value) == "table" and native.has_tostring(value) then
    return tostring(value)
  end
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
  concat = table.concat,
  expect = expect,
  freeze_inside = freeze_inside,
  own_text = own_text,
  proxy = proxy,
  reseed = reseed,
}
return tools
