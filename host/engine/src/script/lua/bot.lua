-- The parts of a bot's world that are easier said in Lua.

---@type cabinet.host.Tools, table<string, function>, string, table<string, function>
local tools, queries, names, native = ...
local error, next, rawset, tostring, type = error, next, rawset, tostring, type
local getmetatable, setmetatable = getmetatable, setmetatable

---@type table<string, any>
local globals = _G

local function unknown_query(_, name) error("unknown query '" .. tostring(name) .. "'; valid: " .. names) end

-- An imagined round is a table that holds the number that the host knows it by.
local methods = {}
local SIM = { __index = setmetatable(methods, { __index = unknown_query }) }

local function number_of(sim)
  if type(sim) ~= "table" or getmetatable(sim) ~= SIM then error("use a colon here, as in sim:view()") end
  return sim[1]
end

for name in next, queries do
  methods[name] = function(sim, arguments) return native.ask(number_of(sim), name, arguments) end
end

function methods.step(sim, moves, ticks) return native.step(number_of(sim), moves, ticks) end
function methods.alive(sim, seat) return native.alive(number_of(sim), seat) end
function methods.places(sim) return native.places(number_of(sim)) end
function methods.copy(sim) return setmetatable({ native.copy(number_of(sim)) }, SIM) end
function methods.view(sim) return native.view(number_of(sim)) end

function queries.imagine() return setmetatable({ native.imagine() }, SIM) end

globals.game = setmetatable(queries, { __index = unknown_query })

local HANDLERS = { round_start = true, round_end = true }

globals.on = setmetatable({}, {
  __newindex = function(handlers, name, handler)
    if not HANDLERS[name] then error("a bot can't hear '" .. tostring(name) .. "'; valid: round_start, round_end") end
    if handler ~= nil then tools.expect(handler, "function", "on." .. name) end
    rawset(handlers, name, handler)
  end,
})

local in_force = {}
local function refuse() error("a bot can't change the rules") end
globals.rules = tools.proxy(function() return in_force end, refuse)

--- Puts a round's rules in force.
---@param rules table
return function(rules) in_force = tools.freeze_inside(rules, refuse) end
