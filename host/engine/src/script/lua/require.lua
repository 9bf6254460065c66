-- `require` and `package`, over the files that were read with the script.

--- Compiles the module of this name, going by these templates, or gives nothing and the reason.
---@alias cabinet.host.Find fun(name: string, path: string): function?, string?

---@type cabinet.host.Tools, cabinet.host.Find
local tools, find = ...
local error, type = error, type

---@type table<string, any>
local globals = _G

local loaded, loading = {}, {}
local package = { path = "?.lua;?/init.lua", cpath = "", config = "/\n;\n?\n!\n-\n", loaded = loaded }
globals.package = package

-- A file of the script's own with such a name comes first.
local standard = {}
for _, name in ipairs { "_G", "coroutine", "debug", "math", "package", "string", "table", "utf8" } do
  standard[name] = globals[name]
end

function globals.require(name)
  tools.expect(name, "string", "require")
  if loaded[name] ~= nil then return loaded[name] end
  if loading[name] then error("the module '" .. name .. "' requires itself, or failed to load") end
  if type(package.path) ~= "string" then error("package.path must be a string") end
  local run, reason = find(name, package.path)
  if not run then return standard[name] or error(reason) end
  loading[name] = true
  local result = run(name)
  loading[name] = nil
  if result ~= nil then loaded[name] = result elseif loaded[name] == nil then loaded[name] = true end
  return loaded[name]
end
