-- The meshes of the built structures.

local Shape = require("land.shape")
local plan = require("land.plan")

local works = {}

local WOOD, DARK_WOOD, IRON, STONE = "#a0764a", "#5e422b", "#35312f", "#a59d92"
local CANVAS, RED = "#f3ead6", "#b8402c"

--- The height of the beacon's fire, in metres.
works.brazier_height = 6.6

local frame = Shape.new()
  :lathe(STONE, { { -0.4, 2.7 }, { 0.22, 2.55 }, { 0.22, 0 } }, { sides = 10, rough = 0.03 })
  :lathe(IRON, { { 6, 0 }, { 6.1, 0.5 }, { 6.65, 0.95 }, { 6.4, 0 } }, { sides = 8 })
for leg = 1, 3 do
  local turn = quat.euler(0, leg * 2 * math.pi / 3)
  frame:pole(DARK_WOOD, turn * vec3(2.4, 0, 0), turn * vec3(0.55, 6.3, 0), 0.08)
end
works.beacon = frame:mesh()

works.gate = Shape.new()
  :box(STONE, vec3(0, 1, -1.15), vec3(0.9, 4, 0.9))
  :box(STONE, vec3(0, 1, 1.15), vec3(0.9, 4, 0.9))
  :box("#b5ada0", vec3(0, 3.25, 0), vec3(1.1, 0.55, 3.8), quat.euler(0.03, 0))
  :mesh()

works.hut = Shape.new()
  :lathe(CANVAS, { { -0.5, 2.2 }, { 0.4, 2.2, STONE }, { 2.2, 2.1 } }, { sides = 8 })
  :lathe(RED, { { 2.1, 0 }, { 1.95, 2.8 }, { 4.1, 0 } }, { sides = 8 })
  :box(DARK_WOOD, vec3(0, 0.85, -2), vec3(0.9, 1.7, 0.2))
  :box(STONE, vec3(1.2, 3.3, 0.4), vec3(0.5, 1.6, 0.5))
  :mesh()

local hearth = Shape.new()
for index = 1, 8 do
  local turn = quat.euler(0, index * math.pi / 4)
  hearth:lump(STONE, turn * vec3(0.75, 0.08, 0), vec3(0.24, 0.18, 0.24))
  hearth:pole(DARK_WOOD, turn * vec3(0.45, 0, 0), turn * vec3(0.05, 0.5, 0.05), 0.05)
end
works.hearth = hearth:mesh()

--- Planks from the origin along -X, on two beams.
---@param length number
---@return island.Shape
local function deck(length)
  local shape = Shape.new()
  local count = math.floor(length / 0.5)
  for plank = 1, count do
    local color = plank % 3 == 0 and "#8f683f" or WOOD
    shape:box(color, vec3((0.5 - plank) * length / count, 0.05, 0), vec3(0.46, 0.1, 1.9 + plank % 2 * 0.12))
  end
  for side = -1, 1, 2 do
    shape:box(DARK_WOOD, vec3(-length / 2, -0.05, 0.7 * side), vec3(length, 0.16, 0.18))
  end
  return shape
end

works.bridge = deck(plan.bridge.length)
  :lathe(RED, { { 0, 0 }, { 0, 0.3 }, { 0.02, 0.55, CANVAS }, { 0.04, 0.8 } }, { sides = 12, at = vec3(-4.5, -0.2, 0) })
  :mesh()

local jetty = deck(9)
for post = 0, 5 do
  local foot = vec3(-0.3 - math.floor(post / 2) * 3, -3, post % 2 * 2 - 1)
  jetty:pole(DARK_WOOD, foot, foot + vec3(0, 3.6, 0), 0.11)
end
works.jetty = jetty:mesh()

local ship = Shape.new()
  :lathe(
    DARK_WOOD,
    { { -0.6, 0.6 }, { 0.7, 0.94 }, { 1.1, 1, CANVAS }, { 0.9, 0, WOOD } },
    { sides = 10, scale = vec3(1.7, 1, 5.2) }
  )
  :pole(DARK_WOOD, vec3(0, 0, -0.8), vec3(0, 10, -0.8), 0.11)
  :pole(DARK_WOOD, vec3(0, 0.9, -4.4), vec3(0, 1.7, -7), 0.08)
  :box(WOOD, vec3(0, 1.4, 2.8), vec3(1.7, 1, 1.8))
ship:face(RED, vec3(0, 2.3, -0.6), vec3(1.2, 2.5, 4.8), vec3(0.9, 8, 3), vec3(0, 9.4, -0.6))
ship:face(CANVAS, vec3(0, 1.9, -6.7), vec3(0.9, 2, -1.3), vec3(0, 9.3, -1))
works.ship = ship:mesh()

works.torch = Shape.new():pole(DARK_WOOD, vec3(0, -0.2, 0), vec3(0, 0.6, 0), 0.04):mesh()

return works
