-- The parts of a mod's world that are easier said in Lua.

---@class cabinet.host.ModNative
---@field check_rule fun(name: string, value: any) raises unless the game would accept it
---@field check_handler fun(name: any) raises unless there is such an event
---@field schedule fun(seconds: number, callback: function)
---@field set_mark fun(id: integer?, fields: table, data: any): integer
---@field remove_mark fun(id: integer)
---@field game table<string, function>
---@field game_names string

---@type cabinet.host.Tools, cabinet.host.ModNative
local tools, native = ...
local error, next, rawset, setmetatable, tostring = error, next, rawset, setmetatable, tostring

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

--- A handle reads as the mark's fields do, and changes them only through `:set`.
---@param fields table
function globals.mark(fields)
  local id, current, methods = nil, {}, {}

  function methods.set(_, changes)
    tools.expect(changes, "table", id and "set" or "mark")
    local all, looks = {}, {}
    for key, value in next, current do all[key] = value end
    for key, value in next, changes do all[key] = value or nil end
    if changes.data ~= nil then all.data = changes.data end
    for key, value in next, all do looks[key] = value end
    looks.data = nil
    if looks.kind == nil then error("a mark needs a kind, an x and a y: mark{kind = 'star', x = 3, y = 4}") end
    id, current = native.set_mark(id, looks, all.data), all
  end

  function methods.remove() native.remove_mark(id --[[@as integer]]) end

  methods:set(fields)
  return setmetatable({}, {
    __index = function(_, key) return methods[key] or key == "id" and id or current[key] end,
    __newindex = function(_, key) error("a mark changes through :set{" .. tostring(key) .. " = ...}") end,
  })
end

local exports = { players = {} }
globals.players = exports.players

--- Lets the mod change these rules, which the host then reads back.
function exports.open_rules(rules) values, writable = rules, true end

function exports.lock_rules(rules) values, writable = tools.freeze_inside(rules, refuse), false end

return exports
