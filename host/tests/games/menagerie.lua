-- Keeps every kind of value in its state, and checks each tick that it is all still as it was.

info { seats = 2, buttons = { "poke" }, size = { 40, 40 }, events = { "order" } }

local Animal = {}
Animal.__index = Animal

function Animal:new(name)
  self.__index = self
  return setmetatable({ name = name, pokes = 0 }, self)
end

function Animal:poke() self.pokes = self.pokes + 1 end

local KINDS = { cat = { legs = 4 }, hen = { legs = 2 } }
local LONG = ("long"):rep(30)

local function counter()
  local count = 0
  return function() count = count + 1 end, function() return count end
end

function new()
  local cat, hen = Animal:new("cat"), Animal:new("hen")
  cat.rival, hen.rival, cat.kind = hen, cat, KINDS.cat
  local state = {
    animals = { cat, hen }, favourite = cat, ticks = 0, set = { [cat] = 1, [hen] = 2, [KINDS.hen] = 3 }, words = {},
    odd = { math.mininteger, math.maxinteger, -1, 239, 240, 2.0, 1 / 0, "\0", [0.5] = LONG, [false] = true, [100] = 1 },
    floor = math.floor, weak = setmetatable({ {} }, { __mode = "v" }),
    fresh = setmetatable({}, { __index = function(_, key) return key .. "!" end }),
  }
  state.itself = state
  state.count, state.counted = counter()
  local chain = {}
  for depth = 1, 1000 do chain = { next = chain, depth = depth } end
  state.deepest = function() return chain end
  return state
end

local function check(state)
  local cat, hen, odd = state.animals[1], state.animals[2], state.odd
  assert(state.itself == state and state.favourite == cat and cat.rival == hen and hen.rival == cat)
  assert(cat.kind == KINDS.cat and getmetatable(cat) == Animal and state.floor == math.floor)
  assert(state.set[cat] == 1 and state.set[hen] == 2 and state.set[KINDS.hen] == 3)
  assert(odd[1] == math.mininteger and odd[2] == math.maxinteger and odd[3] == -1 and odd[4] == 239 and odd[5] == 240)
  assert(math.type(odd[6]) == "float" and odd[7] == math.huge and odd[8] == "\0")
  assert(odd[0.5] == LONG and odd[false] and odd[100] == 1 and state.weak[1] and state.fresh.hi == "hi!")
  assert(state.counted() == state.ticks and state.deepest().next.depth == 999)
end

function tick(state, held)
  check(state)
  state.ticks = state.ticks + 1
  state.count()
  for seat, animal in ipairs(state.animals) do
    if held[seat].poke then animal:poke() end
  end
  -- Keys come and go amid garbage, and the order of `pairs` is told to the world.
  for _ = 1, 20 do
    local word = "w" .. math.random(40)
    state.words[word] = not state.words[word] and { word:rep(10) } or nil
  end
  local order = {}
  for word in pairs(state.words) do order[#order + 1] = word end
  for key, value in pairs(state.set) do order[#order + 1] = tostring(key) .. value end
  emit("order", { keys = table.concat(order, " "), animal = state.favourite })
end

function outcome(state)
  if state.ticks >= 60 then return state.animals[1].pokes >= state.animals[2].pokes and { 1, 2 } or { 2, 1 } end
end

function query.spell(state, seat)
  local seen, depth = {}, 0
  for index = 1, 50 do seen[state.odd[0.5]], seen[seat .. "letter" .. index] = true, true end
  local function dive() depth = depth + 1 return depth < 150 and dive() + 1 or 0 end
  return next(seen) and dive()
end

function draw(state)
  check(state)
  local seen = {}
  for _, animal in ipairs(state.animals) do seen[animal.rival], seen[{}] = tostring(animal), math.random() end
  canvas.circle(20, 20, 5 + math.random(5), next(seen) and 0xffffff)
end
