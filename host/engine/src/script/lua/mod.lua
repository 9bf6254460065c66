-- The parts of a mod's world that are easier said in Lua.

---@class cabinet.host.ModNative
---@field check_rule fun(name: string, value: any) raises unless the game would accept it
---@field check_handler fun(name: any) raises unless there is such an event
---@field schedule fun(seconds: number, callback: function)
---@field game table<string, function>
---@field game_names string

---@type cabinet.host.Tools, cabinet.host.ModNative
local tools, native = ...
local error, next, rawset, tostring = error, next, rawset, tostring

---@type table<string, any>
local globals = _G

globals.game = setmetatable(native.game, {
  __index = function(_, name)
    error("unknown query or command '" .. tostring(name) .. "'; valid: " .. native.game_names)
  end,
})

globals.on = setmetatable({}, {
  __newindex = function(handlers, name, handler)
    native.check_handler(name)
    if handler ~= nil then tools.expect(handler, "function", "on." .. name) end
    rawset(handlers, name, handler)
  end,
})

local values, writable = {}, false

local function refuse() error("rules can change only at the top of the file and in on.setup()") end

globals.rules = tools.proxy(function() return values end, function(name, value)
  if not writable then refuse() end
  native.check_rule(name, value)
  values[name] = value
end)

local players = {}
globals.players = players

---@param repeats boolean
---@param name string
local function timer(repeats, name)
  ---@param seconds number
  ---@param callback function
  return function(seconds, callback)
    tools.expect(seconds, "number", name)
    tools.expect(callback, "function", name)
    local cancelled = false
    local function fire()
      if cancelled then return end
      if repeats then native.schedule(seconds, fire) end
      callback()
    end
    native.schedule(seconds, fire)
    return { cancel = function() cancelled = true end }
  end
end

globals.after, globals.every = timer(false, "after"), timer(true, "every")

local exports = {}

--- Lets the mod change these rules, which the host then reads back.
function exports.open_rules(rules) values, writable = rules, true end

function exports.lock_rules(rules) values, writable = tools.freeze_inside(rules, refuse), false end

--- Fills the same table, so that a mod's own reference to it stays true.
function exports.set_players(list)
  for index in next, players do players[index] = nil end
  for index, player in next, list do players[index] = player end
end

return exports
