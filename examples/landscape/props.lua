-- Models to scatter, built from rings of points.

local props = {}

---@class Shape
---@field positions vec3[]
---@field colors Color[]

--- Adds the triangles between rings, each `{ height, radius }`, from the lowest to the highest.
---@param shape Shape
---@param rings number[][]
---@param sides integer
---@param color Color
---@param wobble number The random offset of a ring's points, as a fraction of its radius.
local function add_lathed(shape, rings, sides, color, wobble)
  local points = {}
  for ring, measures in ipairs(rings) do
    points[ring] = {}
    for side = 1, sides do
      local turn = quat.axis_angle(vec3.up, (side + ring / 2) / sides * 2 * math.pi)
      points[ring][side] = turn * vec3(measures[2] * (1 + wobble * (2 * math.random() - 1)), measures[1], 0)
    end
  end
  ---@param ... vec3
  local function add_triangle(...)
    for _, point in ipairs { ... } do
      table.insert(shape.positions, point)
      table.insert(shape.colors, color)
    end
  end
  for ring = 2, #rings do
    local below, above = points[ring - 1], points[ring]
    for side = 1, sides do
      local next_side = side % sides + 1
      add_triangle(below[side], below[next_side], above[side])
      if rings[ring][2] > 0 then
        add_triangle(below[next_side], above[next_side], above[side])
      end
    end
  end
end

---@return string
function props.pine()
  local shape = { positions = {}, colors = {} }
  add_lathed(shape, { { -1, 0.45 }, { 8, 0 } }, 4, "#4d3a2a", 0)
  add_lathed(shape, { { 1.8, 3.2 }, { 8.5, 0 } }, 6, "#27452a", 0.15)
  add_lathed(shape, { { 5, 2.4 }, { 11, 0 } }, 6, "#2e512e", 0.15)
  add_lathed(shape, { { 8.2, 1.5 }, { 13, 0 } }, 5, "#385c33", 0.15)
  return cairn.mesh.new(shape)
end

---@return string
function props.rock()
  local shape = { positions = {}, colors = {} }
  add_lathed(shape, { { -0.4, 1.2 }, { 0.6, 0.9 }, { 0.95, 0 } }, 5, "#7d7972", 0.3)
  return cairn.mesh.new(shape)
end

return props
