-- The things that fall: single solids, and compounds of several.

local props = {}

props.TYPES = { "box", "sphere", "cylinder", "capsule", "cone" }

local COLORS = { box = "#f2a03d", sphere = "#e5484d", cylinder = "#3d8bf2", capsule = "#35b87a", cone = "#a366e8" }
local COMPOUND_COLORS = { "#f5d547", "#2ec4c9", "#f277b5" }

---@param least number
---@param most number
---@return number
local function between(least, most)
  return least + math.random() * (most - least)
end

---@return quat
local function any_rotation()
  return quat.euler(between(-math.pi, math.pi), between(-math.pi, math.pi), between(-math.pi, math.pi))
end

--- A solid of about `size` metres: as a shape, and as the scale that makes the mesh of the same name match it.
---@param type string
---@param size number
---@return table shape
---@return vec3 scale
local function solid(type, size)
  if type == "box" then
    local sides = vec3(between(0.7, 1.3), between(0.7, 1.3), between(0.7, 1.3)) * size
    return { type = type, size = sides }, sides
  elseif type == "sphere" then
    return { type = type, radius = size / 2 }, vec3.one * size
  elseif type == "capsule" then
    return { type = type, radius = 0.4 * size, height = 1.6 * size }, vec3.one * (0.8 * size)
  end
  local height = size * between(1, 1.5)
  return { type = type, radius = size / 2, height = height }, vec3(size, height, size)
end

---@param type string
---@param color string
---@return table
local function model(type, color)
  return { asset = "core:" .. type, material = { color = color, roughness = 0.45 } }
end

--- A random point over the arena.
---@param height number
---@return vec3
function props.sky(height)
  return vec3(between(-10, 10), height + between(0, 3), between(-10, 8))
end

---@param type string
---@param position vec3
---@return Entity
function props.single(type, position)
  local size = between(0.8, 1.3)
  local _, scale = solid(type, size)
  return cairn.spawn {
    name = type,
    position = position,
    rotation = any_rotation(),
    -- A shape with no sizes matches its mesh, and both are scaled with the entity.
    scale = scale,
    Model = model(type, COLORS[type]),
    Body = { shapes = { { type = type } }, mass = size ^ 3, restitution = 0.2, angular_damping = 0.4 },
    Prop = {},
  }
end

--- One body of two to six solids, each drawn by a child.
---@param position vec3
---@return Entity
function props.compound(position)
  local color = COMPOUND_COLORS[math.random(#COMPOUND_COLORS)]
  local shapes, children, offset = {}, {}, vec3.zero
  for index = 1, math.random(2, 6) do
    local type = props.TYPES[math.random(#props.TYPES)]
    local shape, scale = solid(type, between(0.8, 1.2))
    shape.position, shape.rotation = offset, any_rotation()
    shapes[index] = shape
    children[index] = { position = offset, rotation = shape.rotation, scale = scale, Model = model(type, color) }
    -- Near enough to the last solid to overlap it.
    offset = offset + any_rotation() * vec3(0.6, 0, 0)
  end
  return cairn.spawn {
    name = "compound",
    position = position,
    children = children,
    Body = { shapes = shapes, mass = #shapes, angular_damping = 0.2 },
    Prop = {},
  }
end

---@param position vec3
---@param velocity vec3
---@return Entity
function props.cannonball(position, velocity)
  return cairn.spawn {
    name = "cannonball",
    position = position,
    scale = vec3.one * 1.2,
    Model = { asset = "core:sphere", material = { color = "#2b303b", roughness = 0.3 } },
    Body = { shapes = { { type = "sphere" } }, mass = 25, velocity = velocity, angular_damping = 0.6 },
    Prop = {},
  }
end

--- A wall of crates that narrows to the top.
---@param base vec3
---@param rows integer
function props.pyramid(base, rows)
  for row = 1, rows do
    for column = 0, rows - row do
      cairn.spawn {
        name = "crate",
        position = base + vec3((column - (rows - row) / 2) * 1.25, row * 1.2 - 0.6, 0),
        scale = vec3.one * 1.2,
        Model = { material = { texture = "game:crate" } },
        Body = {},
        Prop = {},
      }
    end
  end
end

return props
