-- The pieces of the level. Blocks are placed by the middle of their underside.

local pieces = {}

--- A wedge: half a unit cube, rising towards -Z.
local WEDGE = cairn.mesh.new {
  positions = {
    vec3(-0.5, 0, 0.5),
    vec3(0.5, 0, 0.5),
    vec3(0.5, 0, -0.5),
    vec3(-0.5, 0, -0.5),
    vec3(0.5, 1, -0.5),
    vec3(-0.5, 1, -0.5),
  },
  indices = { 1, 2, 5, 1, 5, 6, 2, 3, 5, 1, 6, 4, 3, 4, 6, 3, 6, 5, 1, 4, 3, 1, 3, 2 },
  smooth = false,
}

--- Planks in a darker frame.
local function crate_texture()
  local pixels = {}
  for row = 0, 15 do
    for column = 0, 15 do
      local is_frame = math.min(row, column, 15 - row, 15 - column) < 2
      pixels[#pixels + 1] = is_frame and "#8a5a2b" or row % 4 == 1 and "#b07f45" or "#d09c5a"
    end
  end
  return { image = cairn.texture.new { width = 16, height = 16, pixels = pixels }, filter = "nearest" }
end

local CRATE = crate_texture()

---@param base vec3
---@param size vec3
---@param color string
---@param more table? Extra keys for its description.
---@return Entity
function pieces.block(base, size, color, more)
  local description = {
    position = base + vec3(0, size.y / 2, 0),
    scale = size,
    Model = { material = { color = color, roughness = 0.8 } },
    Body = { motion = "static" },
  }
  for key, value in pairs(more or {}) do
    description[key] = value
  end
  return cairn.spawn(description)
end

--- Its collider is its model's hull.
---@param base vec3
---@param size vec3
---@param color string
function pieces.ramp(base, size, color)
  cairn.spawn {
    position = base,
    scale = size,
    Model = { asset = WEDGE, material = { color = color, roughness = 0.8 } },
    Body = { motion = "static", shapes = { { type = "hull" } } },
  }
end

--- Rising towards -Z from the middle of its first edge.
---@param start vec3
---@param step vec3 Its width, rise and depth.
---@param count integer
function pieces.stairs(start, step, count)
  for index = 1, count do
    local color = index % 2 == 0 and "#e9dfc9" or "#d8c9a8"
    pieces.block(start - vec3(0, 0, (index - 0.5) * step.z), vec3(step.x, index * step.y, step.z), color)
  end
end

---@param base vec3
---@param side number
---@return Entity
function pieces.crate(base, side)
  return pieces.block(base, vec3(side), "", {
    name = "crate",
    Model = { material = { texture = CRATE } },
    Body = { mass = 24 * side ^ 3, layer = "props", angular_damping = 0.4 },
  })
end

--- The gem floats above `place`.
---@param place vec3
function pieces.gem(place)
  local function half(direction)
    return {
      position = vec3(0, 0.14 * direction, 0),
      scale = vec3(0.4, 0.28 * direction, 0.4),
      Model = {
        asset = "core:cone",
        material = { color = "#ffc933", emissive = { 0.9, 0.45, 0.03 }, roughness = 0.25 },
      },
    }
  end
  cairn.spawn {
    name = "gem",
    position = place + vec3(0, 0.7, 0),
    Trigger = { shapes = { { type = "sphere", radius = 0.45 } }, layer = "pickups" },
    Gem = {},
    children = { { name = "stone", children = { half(1), half(-1) } } },
  }
end

--- A disc on the floor, with a trigger over it.
---@param name string
---@param base vec3
---@param color string
---@param part string
---@param fields table
function pieces.pad(name, base, color, part, fields)
  cairn.spawn {
    name = name,
    position = base + vec3(0, 0.03, 0),
    scale = vec3(1.8, 0.06, 1.8),
    Model = { asset = "core:cylinder", material = { color = color, roughness = 0.4 } },
    Trigger = { shapes = { { type = "cylinder", radius = 0.4, height = 6 } } },
    [part] = fields,
  }
end

return pieces
