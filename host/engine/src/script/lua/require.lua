-- `require` and `package`, over the files that were read with the script.

--- Compiles the module of this name, going by these templates, or gives nothing and the reason.
---@alias cabinet.host.Find fun(name: string, path: string): function?, string?

---@type cabinet.host.Tools, cabinet.host.Find
local tools, find = ...
local concat, error, ipairs, type = table.concat, error, ipairs, type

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

--- Each gives a module's loader and its second argument, or else why it has none. A library may add its own.
---@type (fun(name: string): function|string?, any)[]
package.searchers = {
  function(name) return preload[name], ":preload:" end,
  function(name)
    if type(package.path) ~= "string" then error("package.path must be a string") end
    local run, reason = find(name, package.path)
    return run or standard[name] and function() return standard[name] end or reason
  end,
}

function globals.require(name)
  tools.expect(name, "string", "require")
  if loaded[name] ~= nil then return loaded[name] end
  if loading[name] then error("the module '" .. name .. "' requires itself, or failed to load") end
  local run, extra, reasons = nil, nil, {}
  for _, search in ipairs(package.searchers) do
    run, extra = search(name)
    if type(run) == "function" then break end
    if type(run) == "string" then reasons[#reasons + 1] = run end
  end
  if type(run) ~= "function" then error(reasons[1] and concat(reasons, "\n  ") or "nothing finds " .. name) end
  loading[name] = true
  local result = run(name, extra)
  loading[name] = nil
  if result ~= nil then loaded[name] = result elseif loaded[name] == nil then loaded[name] = true end
  return loaded[name]
end
