-- The reef's sprites.

define_sprite("fish", {
  {
    "......kkk.....",
    ".....koookk...",
    "kk..koowoookk.",
    "kokkooowooeeok",
    "kooooowwooepok",
    ".koooowwoooooo",
    "kooooowwoookk.",
    "kokkooowoooook",
    "kk..koowoookk.",
    ".....kkkkkk...",
  },
  {
    "......kkk.....",
    ".....koookk...",
    "....koowoookk.",
    ".kkkooowooeeok",
    "kooooowwooepoo",
    "kooooowwoookk.",
    "kooooowwook...",
    ".kkkooowoookk.",
    "....koowoooook",
    ".....kkkkkkkk.",
  },
}, { o = "owner", k = 0x10203a, w = 0xffffff, e = 0xffffff, p = 0x10203a })

local BELL = {
  "....oooo....",
  "..oowwoooo..",
  ".oowooooooo.",
  ".oooooooooo.",
  "ooeeooooeeoo",
  "ooepoooopeoo",
  "oooooooooooo",
  ".oo.oooo.oo.",
}
local TENTACLES = {
  { ".o..o..o..o.", "o...o..o...o", "o..o....o..o", ".o.o....o.o." },
  { ".o..o..o..o.", ".o.o....o.o.", "..o.o..o.o..", ".o..o..o..o." },
}
local jellyfish = {}
for frame, rows in ipairs(TENTACLES) do jellyfish[frame] = table.move(rows, 1, 4, #BELL + 1, { table.unpack(BELL) }) end
define_sprite("jellyfish", jellyfish, { o = "owner", w = 0xffffff, e = 0xffffff, p = 0x10203a })

--- A square sprite, with the letter that a function gives for each pixel's offset from its centre.
---@param side integer
---@param letter_at fun(x: number, y: number): string
---@return string[]
local function painted(side, letter_at)
  local rows = {}
  for y = 1, side do
    local row = {}
    for x = 1, side do row[x] = letter_at(x - (side + 1) / 2, y - (side + 1) / 2) end
    rows[y] = table.concat(row)
  end
  return rows
end

define_sprite("plankton", painted(16, function(x, y)
  return x * x + y * y < 2 and "a" or x * x + y * y < 5 and "b" or "."
end), { a = 0xeaffc4, b = 0x8fe08a })

define_sprite("pearl", painted(16, function(x, y)
  if x * x + y * y > 30 then return "." end
  return (x + 2) ^ 2 + (y + 2) ^ 2 < 4 and "a" or (x + 1) ^ 2 + (y + 1) ^ 2 < 22 and "b" or "c"
end), { a = 0xffffff, b = 0xfbe6f4, c = 0xc9a2d8 })

define_sprite("bubbles", painted(16, function(x, y)
  for _, bubble in ipairs { { -3, 2, 9 }, { 4, -3, 5 }, { 4, 5, 2 } } do
    if math.abs((x - bubble[1]) ^ 2 + (y - bubble[2]) ^ 2 - bubble[3]) < 2.5 then return "a" end
  end
  return "."
end), { a = 0xc8f2ff })

define_sprite("sand", { "a" }, { a = 0x061d38 })

-- One branch of coral for each way in which it joins others: 1 left, 2 right, 4 up and 8 down.
for joints = 0, 15 do
  define_sprite("coral" .. joints, painted(16, function(x, y)
    local across = joints & (x < 0 and 1 or 2) ~= 0 and math.abs(y) or 99
    local along = joints & (y < 0 and 4 or 8) ~= 0 and math.abs(x) or 99
    local depth = 6 - math.min(across, along, math.sqrt(x * x + y * y))
    local is_pore = (x + 7.5) * 5 % 16 == (y + 7.5) * 3 % 16 and depth > 2
    return depth < 0 and "." or depth < 1 and "k" or is_pore and "d" or depth < 2.5 and "a" or "b"
  end), { k = 0x5a1f4d, a = 0xd9537a, b = 0xf27f8b, d = 0xffc1a6 })
end
