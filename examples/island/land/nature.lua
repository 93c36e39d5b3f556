-- The meshes of plants, rocks, clouds and gulls.

local Shape = require("land.shape")

local nature = {}

local BARK, ROCK, GRASS = "#5a4030", "#958c84", "#7d9f46"
local RAGGED = { sides = 7, rough = 0.16, twist = 0.5 }

nature.pine = Shape.new()
  :pole(BARK, vec3(0, -0.4, 0), vec3(0, 2, 0), 0.17)
  :lathe("#2c5a3a", { { 1.6, 0 }, { 1.3, 1.45 }, { 3.5, 0 } }, RAGGED)
  :lathe("#35683e", { { 2.7, 0 }, { 2.5, 1.1 }, { 4.5, 0 } }, RAGGED)
  :lathe("#437844", { { 3.8, 0 }, { 3.6, 0.75 }, { 5.5, 0 } }, RAGGED)
  :mesh()

---@param dark Color
---@param light Color
---@return string
local function broadleaf(dark, light)
  return Shape.new()
    :pole(BARK, vec3(0, -0.4, 0), vec3(0.1, 2.6, 0), 0.18)
    :lump(dark, vec3(0.8, 2.7, 0.3), vec3(1.1, 0.85, 1.1))
    :lump(dark, vec3(-0.7, 2.8, -0.4), vec3(1.05, 0.8, 1.05))
    :lump(light, vec3(0, 3.5, 0), vec3(1.35, 1.05, 1.35))
    :mesh()
end

nature.oak = broadleaf("#55862f", "#74a038")
nature.rowan = broadleaf("#c2601f", "#e08e2b")

--- A column of a cliff, 1 m tall and 2 m across, with turf on top.
nature.crag = Shape.new()
  :lathe(
    ROCK,
    { { 0, 1.15 }, { 0.5, 1, "#877e78" }, { 0.95, 0.85 }, { 1, 0, GRASS } },
    { sides = 5, rough = 0.1, twist = 0.2 }
  )
  :mesh()

nature.stone = Shape.new()
  :lathe(
    "#d8d2c6",
    { { -0.22, 0 }, { -0.22, 0.28 }, { 0, 0.39 }, { 0.19, 0.28 }, { 0.25, 0 } },
    { sides = 6, rough = 0.12, twist = 0.5, scale = vec3(1, 1, 0.88) }
  )
  :mesh()

--- Round enough to roll, and rough enough to lie still.
nature.boulder = Shape.new()
  :lathe(
    "#bdb6aa",
    { { -1, 0 }, { -1, 0.5 }, { -0.58, 0.95 }, { 0, 1.12 }, { 0.58, 0.95 }, { 1, 0.5 }, { 1.1, 0 } },
    { sides = 9, rough = 0.05, twist = 0.5 }
  )
  :mesh()

---@param petals Color?
---@return string
local function tuft(petals)
  local shape = Shape.new()
  for blade = 1, 3 do
    local lean = quat.euler(0.35, 2.1 * blade)
    shape:lathe("#8fb04a", { { 0, 0.05 }, { 0.34, 0 } }, { sides = 3, turn = lean })
    if petals then
      shape:lathe(petals, { { 0.3, 0.07 }, { 0.36, 0 } }, { sides = 4, turn = lean })
    end
  end
  return shape:mesh()
end

nature.grass, nature.daisies, nature.thrift = tuft(), tuft("#fff6dc"), tuft("#f08cb4")

nature.cloud = Shape.new()
  :lump("#ffffff", vec3(0, 0.1, 0), vec3(1, 0.42, 0.8))
  :lump("#ffffff", vec3(1.1, 0, 0.1), vec3(0.8, 0.26, 0.6))
  :lump("#ffffff", vec3(-1.2, -0.03, 0), vec3(0.95, 0.22, 0.6))
  :mesh()

local gull = Shape.new():lump("#ffffff", vec3.zero, vec3(0.09, 0.08, 0.3))
for side = -1, 1, 2 do
  local elbow = vec3(0.4 * side, 0.18, -0.1)
  gull:face("#ffffff", vec3(0, 0, -0.12), vec3(0, 0, 0.14), elbow + vec3(0, 0, 0.2), elbow)
  gull:face("#c8ccd2", elbow, elbow + vec3(0, 0, 0.2), vec3(0.9 * side, 0.1, 0.15))
end
nature.gull = gull:mesh()

return nature
