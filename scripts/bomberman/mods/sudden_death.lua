-- After a while, walls fall in a spiral from the outside in.

local game = game --[[@as bomberman.Game]]

local settings = options {
  delay = 45, -- seconds before the first wall
  seconds = 0.25, -- between walls
}

local function spiral()
  local view = game.view() --[[@as bomberman.View]]
  local x, y, dx, dy = -1, 0, 1, 0
  local length, next_length = view.width, view.height - 1
  while length > 0 do
    for _ = 1, length do
      x, y = x + dx, y + dy
      if view.tiles[y + 1]:sub(x + 1, x + 1) ~= "#" then
        game.set_tile { x = x, y = y, tile = "WN" }
        coroutine.yield()
      end
    end
    dx, dy, length, next_length = -dy, dx, next_length, length - 1
  end
  while true do coroutine.yield() end
end

function on.round_start()
  after(settings.delay, function()
    banner("SUDDEN DEATH")
    every(settings.seconds, coroutine.wrap(spiral))
  end)
end
