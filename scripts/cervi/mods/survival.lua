-- A point for each rival outlived.

function on.crash()
  local view = game.view() --[[@as cervi.View]]
  for _, worm in ipairs(view.worms) do
    if worm.alive then score.add(worm.seat, 1) end
  end
end
