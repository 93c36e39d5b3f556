local effects = require("effects")

local Rocket = cairn.part("Rocket", {
  velocity = vec3.zero,
  fuse = cairn.field { default = 1, unit = "s" },
})

local GRAVITY = vec3(0, -9.81, 0)
local COLORS = { { 1, 0.08, 0.1 }, { 0.1, 0.8, 0.2 }, { 0.15, 0.3, 1 }, { 1, 0.5, 0.08 }, { 0.7, 0.12, 1 } }

--- Throws it so that it is at the target when the fuse ends.
---@param target vec3
function Rocket:aim(target)
  self.velocity = (target - self.entity.position) / self.fuse - GRAVITY * (self.fuse / 2)
  cairn.sound.play("game:launch", { parent = self.entity, radius = 8, volume = 0.5 })
end

---@param dt number
function Rocket:update(dt)
  self.entity:translate(self.velocity * dt + GRAVITY * (dt * dt / 2))
  self.velocity = self.velocity + GRAVITY * dt
  self.fuse = self.fuse - dt
  if self.fuse <= 0 then
    self:burst()
  end
end

function Rocket:burst()
  local here, color = self.entity.position, COLORS[math.random(#COLORS)]
  cairn.spawn {
    position = here,
    Particles = effects.stars(color),
    Light = { type = "point", color = color, intensity = 90, range = 40 },
    Flash = {},
  }
  cairn.sound.play("game:bang", { position = here, radius = 15, range = 300, pitch = 0.85 + 0.3 * math.random() })
  -- Destroying the rocket would destroy its trail too. This lets the trail burn out first.
  self.entity.Particles.emitting = false
  self.entity:remove_part("Rocket")
end
