-- Builds flat-shaded meshes with vertex colours, so that all instances of a mesh take one draw call.

local noise = require("land.noise")

---@class island.Shape
---@field positions vec3[]
---@field colors Color[]
local Shape = {}
Shape.__index = Shape

---@return island.Shape
function Shape.new()
  return setmetatable({ positions = {}, colors = {} }, Shape)
end

--- A convex face, counter-clockwise from outside.
---@param color Color
---@param ... vec3
function Shape:face(color, ...)
  local corners = { ... }
  for last = 3, #corners do
    for _, corner in ipairs { corners[1], corners[last - 1], corners[last] } do
      table.insert(self.positions, corner)
      table.insert(self.colors, color)
    end
  end
end

---@class island.Lathe
---@field sides integer
---@field rough? number The random offset of a point, as a fraction of its ring's radius.
---@field twist? number How far each ring is turned from the last, in sides.
---@field at? vec3
---@field turn? quat
---@field scale? vec3

--- A solid of rings, each `{ height, radius [, colour of the band below it] }`, from the lowest to the highest.
---@param color Color
---@param rings table[]
---@param how island.Lathe
---@return island.Shape
function Shape:lathe(color, rings, how)
  local pose = mat4.compose(how.at or vec3.zero, how.turn or quat.identity, how.scale or vec3.one)
  local seed, below = #self.positions, {}
  for level, ring in ipairs(rings) do
    local above = {}
    for side = 1, how.sides do
      local stray = (how.rough or 0) * ring[2] * (2 * noise.dice(seed + level, side) - 1)
      local angle = (side + 0.5 + level * (how.twist or 0)) / how.sides * 2 * math.pi
      above[side] = pose * (quat.euler(0, angle) * vec3(ring[2] + stray, ring[1] + stray / 2, 0))
    end
    for side = 1, #below do
      local next_side = side % how.sides + 1
      if rings[level - 1][2] > 0 then
        self:face(ring[3] or color, below[side], below[next_side], above[side])
      end
      if ring[2] > 0 then
        self:face(ring[3] or color, below[next_side], above[next_side], above[side])
      end
    end
    below = above
  end
  return self
end

---@param color Color
---@param at vec3 Its centre.
---@param size vec3
---@param turn? quat
---@return island.Shape
function Shape:box(color, at, size, turn)
  local corner = math.sqrt(0.5)
  local rings = { { -0.5, 0 }, { -0.5, corner }, { 0.5, corner }, { 0.5, 0 } }
  return self:lathe(color, rings, { sides = 4, at = at, scale = size, turn = turn })
end

---@param color Color
---@param from vec3
---@param to vec3
---@param radius number
---@return island.Shape
function Shape:pole(color, from, to, radius)
  local length = from:distance(to)
  local rings = { { 0, radius }, { length, radius }, { length, 0 } }
  return self:lathe(color, rings, { sides = 5, at = from, turn = quat.between(vec3.up, to - from) })
end

--- A rough ball.
---@param color Color
---@param at vec3
---@param radii vec3
---@return island.Shape
function Shape:lump(color, at, radii)
  local rings = { { -0.95, 0 }, { -0.6, 0.75 }, { 0, 1 }, { 0.6, 0.75 }, { 0.9, 0 } }
  return self:lathe(color, rings, { sides = 6, rough = 0.14, twist = 0.5, at = at, scale = radii })
end

---@return string id
function Shape:mesh()
  return cairn.mesh.new { positions = self.positions, colors = self.colors }
end

return Shape
