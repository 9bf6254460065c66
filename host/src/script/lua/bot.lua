-- The parts of a bot's world that are easier said in Lua.

---@type cabinet.host.Tools, table<string, function>, string
local tools, game, names = ...
local error, tostring = error, tostring

---@type table<string, any>
local globals = _G

globals.game = setmetatable(game, {
  __index = function(_, name) error("unknown query '" .. tostring(name) .. "'; valid: " .. names) end,
})

local in_force = {}
local function refuse() error("a bot can't change the rules") end
globals.rules = tools.proxy(function() return in_force end, refuse)

--- Puts a round's rules in force.
---@param rules table
return function(rules) in_force = tools.freeze_inside(rules, refuse) end
