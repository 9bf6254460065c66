-- The parts of a mod's world that are easier said in Lua.

---@class cabinet.host.ModNative
---@field check_rule fun(name: string, value: any) raises unless the game would accept it
---@field check_handler fun(name: any) raises unless there is such an event
---@field schedule fun(seconds: number, callback: function)
---@field set_mark fun(id: integer?, fields: table, data: any): integer
---@field remove_mark fun(id: integer)
---@field position fun(seat: integer): { x: number, y: number }
---@field add_layer fun(name: string, palette: table, options: table?): integer, integer
---@field get_cell fun(name: string, x: number, y: number): string?
---@field set_cell fun(name: string, x: number, y: number, letter: string?)
---@field fill_layer fun(name: string, rows: string[])
---@field count_cells fun(name: string, letter: string?): integer
---@field game table<string, function>
---@field game_names string

---@type cabinet.host.Tools, cabinet.host.ModNative
local tools, native = ...
local error, next, rawset, setmetatable, tostring = error, next, rawset, setmetatable, tostring
local rep, type = string.rep, type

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
    -- One that stops following stays where it is.
    if current.follow then all.x, all.y = native.position(current.follow).x, native.position(current.follow).y end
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
    __index = function(_, key)
      if current.follow and (key == "x" or key == "y") then return native.position(current.follow)[key] end
      return methods[key] or key == "id" and id or current[key]
    end,
    __newindex = function(_, key) error("a mark changes through :set{" .. tostring(key) .. " = ...}") end,
  })
end

---@param name string
---@param palette table
---@param options table?
function globals.layer(name, palette, options)
  tools.expect(name, "string", "layer")
  tools.expect(palette, "table", "layer")
  local width, height = native.add_layer(name, palette, options)
  local handle = { width = width, height = height }
  function handle.get(_, x, y) return (native.get_cell(name, x, y)) end
  function handle.set(_, x, y, letter) native.set_cell(name, x, y, letter or nil) end
  function handle.count(_, letter) return (native.count_cells(name, letter)) end

  function handle.fill(_, rows)
    if type(rows) == "table" then return (native.fill_layer(name, rows)) end
    local row, all = rep(rows or ".", width), {}
    for y = 1, height do all[y] = row end
    native.fill_layer(name, all)
  end
  return handle
end

local exports = { players = {} }
globals.players = exports.players

--- Lets the mod change these rules, which the host then reads back.
function exports.open_rules(rules) values, writable = rules, true end

function exports.lock_rules(rules) values, writable = tools.freeze_inside(rules, refuse), false end

return exports
