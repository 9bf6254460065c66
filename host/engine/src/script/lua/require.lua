-- `require` and `package`, over the files that were read with the script.

--- Compiles the module of this name, going by these templates, or gives nothing and the reason.
---@alias cabinet.host.Find fun(name: string, path: string): function?, string?

---@type cabinet.host.Tools, cabinet.host.Find
local tools, find = ...
local error, type = error, type

---@type table<string, any>
local globals = _G

local loaded, loading, preload = {}, {}, {}
local package = { path = "?.lua;?/init.lua", cpath = "", config = "/\n;\n?\n!\n-\n" }
package.loaded, package.preload = loaded, preload
globals.package = package

-- A file of the script's own with such a name comes first.
local standard = {}
for _, name in ipairs { "_G", "coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8" } do
  standard[name] = globals[name]
end

function globals.require(name)
  tools.expect(name, "string", "require")
  if loaded[name] ~= nil then return loaded[name] end
  if loading[name] then error("the module '" .. name .. "' requires itself, or failed to load") end
  if type(package.path) ~= "string" then error("package.path must be a string") end
  local run, reason = preload[name], nil
  if not run then run, reason = find(name, package.path) end
  if not run then return standard[name] or error(reason) end
  loading[name] = true
  local result = run(name, preload[name] and ":preload:")
  loading[name] = nil
  if result ~= nil then loaded[name] = result elseif loaded[name] == nil then loaded[name] = true end
  return loaded[name]
end
