-- Four cubes turn around a point light, and a planet turns in the sun. The materials are `classic`: each has its own
-- diffuse, specular and emissive colours, and each light its own diffuse, specular and ambient ones.

local Spinner = cairn.part("Spinner", { axis = vec3(0, 1, 0), speed = 1 })

---@param dt number
function Spinner:update(dt)
  self.entity:rotate(self.axis, self.speed * dt)
end

local Switch = cairn.part("Switch", { key = "1" })

function Switch:update()
  if cairn.input.pressed(self.key) then
    self.entity.Light.enabled = not self.entity.Light.enabled
    -- The bulb is hidden while its light is off.
    for _, child in ipairs(self.entity.children) do
      child.visible = self.entity.Light.enabled
    end
  end
end

cairn.spawn {
  Camera = { fov_degrees = 45, bloom = 0.06 },
  OrbitCamera = { distance = 7.2, yaw_degrees = 0, pitch_degrees = 26 },
}
cairn.spawn { Environment = { ambient = { 0.03, 0.03, 0.04 }, background = "#020308" } }
cairn.spawn { Text = { text = "1\tLamp\n2\tSun\nDrag\tLook around", size = 15, background = "#10151fd0", padding = 12 } }

cairn.spawn {
  name = "lamp",
  Light = {
    type = "point",
    color = "#ffe2b8",
    specular = "#ffffff",
    ambient = { 0.05, 0.04, 0.03 },
    intensity = 2.6,
    attenuation = { constant = 1, linear = 0.1, quadratic = 0.1 },
    range = 10,
  },
  Switch = { key = "1" },
  children = {
    { scale = vec3(0.3, 0.3, 0.3), Model = { asset = "core:sphere", material = { emissive = { 60, 42, 22 } } } },
  },
}
cairn.spawn {
  name = "sun",
  position = vec3(-5, 2, 2.5),
  look_at = vec3.zero,
  Light = { color = "#f2f6ff", ambient = { 0.01, 0.012, 0.02 }, intensity = 0.9 },
  Switch = { key = "2" },
}

local FINISHES = {
  { texture = "game:crate" },
  -- A height map alone gives bumps.
  { texture = "game:bricks", height_map = "game:bricks_height", height_scale = 0.015 },
  { texture = "game:glaze", specular = { 0.9, 0.9, 0.9 }, specular_power = 120 },
  {
    color = "#707884",
    height_map = "game:tread_height",
    height_scale = 0.012,
    specular = "#c0c8d8",
    specular_power = 24,
  },
}
local ring = cairn.spawn { name = "ring", Spinner = { speed = 0.35 } }
for index, material in ipairs(FINISHES) do
  material.shading = "classic"
  local angle = index * math.pi / 2 + 0.75
  cairn.spawn {
    parent = ring,
    position = vec3(math.cos(angle), 0, math.sin(angle)) * 2.3,
    scale = vec3(1.1, 1.1, 1.1),
    Model = { material = material },
    Spinner = { axis = vec3(1, index, 0.5):normalized(), speed = 0.6 },
  }
end

cairn.spawn {
  name = "planet",
  position = vec3(13.5, -8, -22),
  rotation_degrees = vec3(0, 0, -20),
  scale = vec3(14, 14, 14),
  Model = {
    asset = "core:sphere",
    material = {
      shading = "classic",
      texture = "game:planet",
      -- Only the sea has specular highlights.
      specular = { 0.4, 0.4, 0.35 },
      specular_map = "game:planet_sea",
      specular_power = 60,
    },
  },
  Spinner = { speed = 0.05 },
}

local stars = { topology = "points", positions = {}, colors = {} }
for index = 1, 9000 do
  local direction = quat.euler(math.asin(2 * math.random() - 1), 2 * math.pi * math.random()) * vec3(0, 0, -1)
  local light = 0.08 + math.random() ^ 4
  stars.positions[index], stars.colors[index] = direction * 900, { light, light, light }
end
cairn.spawn { name = "stars", Model = { asset = cairn.mesh.new(stars) } }
