local effects = require("effects")

local Show = cairn.part("Show", {
  counter = cairn.field { type = "entity", doc = "Whose Text shows the number of particles." },
}, { real_time = true })

local input = cairn.input
local SWITCHED = { "flames", "smoke", "sparks", "fountain", "snow" }

---@param target vec3
function Show:launch(target)
  local rocket = cairn.spawn {
    position = vec3(target.x * 0.7, 0, target.z),
    Particles = effects.trail,
    Rocket = {},
  }
  rocket.Rocket:aim(target)
end

function Show:init()
  self:launch(vec3(-11, 8, -12))
  self:launch(vec3(3, 9, -15))
end

function Show:launch_at_pointer()
  -- A gamepad has no pointer, so it aims at the top of the picture.
  local size = cairn.window.size
  local ray =
    assert(cairn.camera).Camera:ray(input.down("mouse_left") and input.mouse_position or size * vec3(0.5, 0.25, 0))
  local target = ray.origin + ray.direction * 24
  self:launch(vec3(target.x, math.max(target.y, 3), target.z))
end

function Show:update()
  for key, tag in ipairs(SWITCHED) do
    for _, entity in ipairs(input.pressed(tostring(key)) and cairn.find_tagged(tag) or {}) do
      entity.Particles.emitting = not entity.Particles.emitting
    end
  end
  if input.pressed("firework") then
    self:launch_at_pointer()
  end
  if input.pressed("slow") then
    cairn.time.scale = cairn.time.scale == 1 and 0.2 or 1
  end
  if input.pressed("pause") then
    cairn.time.paused = not cairn.time.paused
  end
  if input.pressed("quit") then
    cairn.quit()
  end

  local count = 0
  for _, entity in ipairs(cairn.find_all("Particles")) do
    count = count + entity.Particles.count
  end
  self.counter.Text.text = count .. " particles"
end
