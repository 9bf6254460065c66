-- Reads an arena: rows of `#` for a hedge, `.` for grass and a digit for a start. `;` begins a comment.

local arena = { LONGEST_SIDE = 64 }

--- The rows, with grass in place of the starts, and the lowest starts for so many snakes.
---@param text string
---@param snakes integer
---@return string[] rows
---@return snake.Cell[] starts
function arena.read(text, snakes)
  local rows, numbered, number = {}, {}, 0
  for line in (text .. "\n"):gmatch("(.-)\n") do
    number = number + 1
    local row = line:match("^%s*([^;]*)"):match("^.*%S")
    if row then
      local stray = row:match("[^#.1-8][\x80-\xbf]*")
      if stray then refuse(("'%s' is not #, . or a start from 1 to 8"):format(stray), number) end
      if #row ~= #(rows[1] or row) then
        refuse(("this row has %d cells, and the first has %d"):format(#row, #rows[1]), number)
      end
      if math.max(#row, #rows + 1) > arena.LONGEST_SIDE then
        refuse(("an arena has at most %d cells along a side"):format(arena.LONGEST_SIDE), number)
      end
      for column, digit in row:gmatch("()(%d)") do
        if numbered[digit] then refuse("there is a start " .. digit .. " already", number) end
        numbered[digit] = { x = column - 1, y = #rows }
      end
      rows[#rows + 1] = row:gsub("%d", ".")
    end
  end
  if #rows < 3 or #rows[1] < 3 then refuse("an arena has at least 3 cells along a side") end
  local starts = {}
  for digit in ("12345678"):gmatch(".") do
    if #starts < snakes then starts[#starts + 1] = numbered[digit] end
  end
  if #starts < snakes then refuse(("the arena has starts for only %d of the %d snakes"):format(#starts, snakes)) end
  return rows, starts
end

return arena
