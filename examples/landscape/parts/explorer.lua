local Explorer = cairn.part("Explorer", {
  land = cairn.field { type = "entity", doc = "The one with the Terrain." },
  brush_radius = cairn.field { default = 40, unit = "m" },
  brush_speed = cairn.field { default = 25, unit = "m/s" },
  most_bodies = cairn.field { default = 300, doc = "Past this many, the oldest go." },
}, { doc = "Beside a FlyCamera: throws bodies, shapes the ground, and keeps above it.", order = 1 })

local input = cairn.input
local EYE_HEIGHT = 1.7
local SHAPES = { "sphere", "box", "cylinder", "capsule" }
local COLORS = { "#e8573f", "#f2b134", "#4fb0c6", "#f5f1e6" }

---@param shape string
---@param position vec3
---@param velocity vec3
local function add_body(shape, position, velocity)
  cairn.spawn {
    tags = { "thrown" },
    position = position,
    scale = vec3(2, 2, 2),
    Model = { asset = "core:" .. shape, material = { color = COLORS[math.random(#COLORS)], roughness = 0.5 } },
    Body = { shapes = { { type = shape } }, mass = 50, velocity = velocity, angular_damping = 0.4 },
  }
end

---@param point vec3 Where the pointer meets the ground.
---@param dt number
function Explorer:work_at(point, dt)
  local rise = input.axis("raise") - input.axis("dig")
  if rise ~= 0 then
    self.land.Terrain:raise(point, self.brush_radius, rise * self.brush_speed * dt)
  end
  if input.down("shower") and cairn.time.tick % 4 == 0 then
    local offset = vec3(math.random() * 20 - 10, 30, math.random() * 20 - 10)
    add_body(SHAPES[math.random(#SHAPES)], point + offset, vec3.zero)
  end
end

---@param dt number
function Explorer:update(dt)
  local terrain, place = self.land.Terrain, self.entity.position
  local floor = math.max(terrain:height_at(place.x, place.z) or 0, 0) + EYE_HEIGHT
  self.entity.position = vec3(place.x, math.max(place.y, floor), place.z)

  -- Mouse-look hides the pointer, so aim at the centre of the picture instead.
  local ray = self.entity.Camera:ray(input.relative_mouse and cairn.window.size / 2 or input.mouse_position)
  local thrown = cairn.find_tagged("thrown")
  local hit = cairn.physics.raycast(ray.origin, ray.direction, math.huge, { ignore = thrown })
  if hit then
    self:work_at(hit.point, dt)
  end
  if input.pressed("throw") then
    add_body("sphere", ray.origin + ray.direction * 5, ray.direction * 60)
  end
  for index, body in ipairs(thrown) do
    if index <= #thrown - self.most_bodies or body.position.y < -200 then
      body:destroy()
    end
  end

  for _, view in ipairs { "wireframe", "levels", "freeze" } do
    if input.pressed(view) then
      terrain.debug[view] = not terrain.debug[view]
    end
  end
  if input.pressed("quit") then
    cairn.quit()
  end
end
