-- The walls close in.

local game = game --[[@as cervi.Game]]

local settings = options {
  delay = 5, -- seconds before they start
  seconds = 30, -- how long they take to meet
}

local STEPS = 100

function on.round_start()
  local view = game.view() --[[@as cervi.View]]
  local width, height = view.width, view.height
  local stride = math.min(width, height) / 2 / STEPS
  local band = stride + 6 -- each wall overlaps the one before
  after(settings.delay, function() banner("THE WALLS CLOSE IN") end)

  for step = 1, STEPS do
    after(settings.delay + settings.seconds * step / STEPS, function()
      local depth = stride * step
      game.add_wall { x = 0, y = depth - band, width = width, height = band }
      game.add_wall { x = 0, y = height - depth, width = width, height = band }
      game.add_wall { x = depth - band, y = 0, width = band, height = height }
      game.add_wall { x = width - depth, y = 0, width = band, height = height }
    end)
  end
end
