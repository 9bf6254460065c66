-- What a game is given beside the natives, and its functions in the form that the host calls them in.

---@class cabinet.host.GameNative
---@field info fun(written: table): table<string, any>, string[] the rules' defaults, and the buttons
---@field unknown fun(what: string, name: string, known: table): string the words for a wrong name

---@type cabinet.host.Tools, cabinet.host.GameNative
local tools, native = ...
local error, next, rawget, type = error, next, rawget, type
local getmetatable, setmetatable, require = getmetatable, setmetatable, require

---@type table<string, any>
local globals = _G

local is_loaded, defaults, buttons = false, {}, {}

--- A metatable that answers a wrong name with the right ones.
---@param what string
local function strict(what)
  return {
    __index = function(known, name) if type(name) == "string" then error(native.unknown(what, name, known)) end end,
  }
end

local rules = setmetatable({}, {
  __index = function() error("rules differ from round to round, so read them inside a function") end,
  __newindex = function() error("a rule is declared in info { rules = { NAME = DEFAULT } }") end,
})
local released = setmetatable({}, strict("button"))
local HELD = { __index = released }

setmetatable(globals.canvas, strict("function of the canvas"))

globals.rules, globals.query, globals.command = rules, {}, {}

function globals.info(written)
  tools.expect(written, "table", "info")
  defaults, buttons = native.info(written)
end

-- It would tell of the calls before.
function globals.collectgarbage() return 0 end

function globals.require(name)
  if is_loaded and package.loaded[name] == nil then error("require '" .. name .. "' at the top of the file") end
  return require(name)
end

local function copied(value, copies)
  if type(value) ~= "table" then return value end
  if copies[value] then return copies[value] end
  local copy, metatable = {}, getmetatable(value)
  copies[value] = copy
  for key, item in next, value do copy[copied(key, copies)] = copied(item, copies) end
  return setmetatable(copy, type(metatable) == "table" and metatable or nil)
end

function globals.copy(value) return copied(value, {}) end

---@param bits integer
---@return table<string, boolean>
local function held_of(bits)
  local held, index = {}, 1
  while bits ~= 0 do
    if bits & 1 == 1 then held[buttons[index]] = true end
    bits, index = bits >> 1, index + 1
  end
  return setmetatable(held, HELD)
end

--- Each takes the game's own function. What it gives takes the state and one argument, and if it may change the
--- state, returns it.
---@type table<string, fun(own: function): function>
local ADAPTERS = {}

function ADAPTERS.new(new)
  return function(_, setup)
    local state = new(setup)
    if type(state) ~= "table" then error("new must return the round's state, which is a table") end
    return state
  end
end

local SEATS = {
  __index = function(_, name)
    if type(name) == "string" then error("held is by seat: write held[seat]." .. name) end
  end,
}

local function has_keys_of(value, state)
  for key in next, state do
    if rawget(value, key) == nil then return false end
  end
  return next(state) ~= nil
end

function ADAPTERS.tick(tick)
  return function(state, held)
    for seat = 1, #held do held[seat] = held_of(held[seat]) end
    local returned = tick(state, setmetatable(held, SEATS))
    if type(returned) == "table" and returned ~= state and has_keys_of(returned, state) then
      error("tick has returned another state, but has to change the one that it is given")
    end
    return state
  end
end

function ADAPTERS.join(join) return function(state, player) join(state, player.seat, player) return state end end
function ADAPTERS.leave(leave) return function(state, seat) leave(state, seat) return state end end

function ADAPTERS.imagine(imagine)
  return function(state, given)
    local imagined = imagine(state, given[1], given[2])
    return type(imagined) == "table" and imagined or state
  end
end

function ADAPTERS.sees(sees) return function(state, given) return sees(state, given[1], given[2], given[3]) end end
function ADAPTERS.draw_badge(draw_badge) return function(_, name) draw_badge(name) end end

function ADAPTERS.safety(safety)
  return function(state, given) return safety(state, given[1], held_of(given[2]), given[3]) end
end

function ADAPTERS.observe(observe)
  return function(state, given)
    observe(state, given[1], given[2], given[3])
    return given[3]
  end
end

for _, name in ipairs { "draw", "figures", "has_fog", "is_alive", "outcome", "stage", "status", "view" } do
  ADAPTERS[name] = function(own) return own end
end

--- The host sets these keys itself.
local HOSTS = { seat = true, round = true, tick = true, radio = true }
local MODS = { "marks", "published", "layers" }

local function whole_state(state)
  local view = {}
  for key, value in next, state do
    if not HOSTS[key] then view[key] = value end
  end
  return view
end

--- A game's own count of ticks is as good as the host's.
local function hidden_key(state)
  if type(rawget(globals, "view")) == "function" then state = globals.view(state, 1) end
  if type(state) ~= "table" then return end
  for key in next, HOSTS do
    if key ~= "tick" and rawget(state, key) ~= nil then return key end
  end
  for _, key in next, MODS do
    if rawget(state, key) ~= nil then return key end
  end
end

---@param name string
---@return table<string, function>
local function functions_in(name)
  local functions = rawget(globals, name)
  if type(functions) ~= "table" then error(("write each %s as function %s.NAME(state, ...)"):format(name, name)) end
  for key, value in next, functions do
    if type(key) ~= "string" or type(value) ~= "function" then error(name .. " may hold only named functions") end
  end
  return functions
end

--- Once the game's file has run: its functions by name, and then its queries and its commands.
return function()
  is_loaded = true
  setmetatable(rules, strict("rule"))
  for name, value in next, defaults do rules[name] = value end
  for _, name in next, buttons do released[name] = false end

  local queries, commands = functions_in("query"), functions_in("command")
  local hooks = { whole_state = whole_state, hidden_key = hidden_key }
  for name, adapt in next, ADAPTERS do
    if type(rawget(globals, name)) == "function" then hooks[name] = adapt(globals[name]) end
  end
  function hooks.rules(_, values)
    for name, value in next, values do rules[name] = value end
  end
  function hooks.query(state, given)
    local name, arguments = next(given[2])
    return queries[name](state, given[1], arguments)
  end
  function hooks.command(state, given)
    local name, arguments = next(given)
    commands[name](state, arguments)
    return state
  end
  return { hooks = hooks, queries = queries, commands = commands }
end
