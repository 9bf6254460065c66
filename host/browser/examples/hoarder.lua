-- Makes every kind of object, and keeps it until the memory runs out.

local hoard, cache = {}, setmetatable({}, { __mode = "k" })

---@param view cabinet.View
function think(view)
  local cached = 0
  for _ in pairs(cache) do cached = cached + 1 end
  print(view.tick, collectgarbage("count"), cached, tostring(view), ("abc"):sub((1 << 32) + 1))
  for number = 1, 100 do
    local thread = coroutine.wrap(function() coroutine.yield(number) end)
    cache[{}] = thread()
    local code = assert(load("local a <const> = 1 goto b ::b:: return function() return a, " .. number .. " end"))
    hoard[#hoard + 1] = { thread, code(), ("x"):rep(100 * number):gmatch("x"), pcall(radio.send, think) }
  end
  hoard[#hoard + 1] = { game.imagine(), string.pack("lTs", 1, 2, ("y"):rep(500000)) }
end
