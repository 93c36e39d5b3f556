-- Hangs from its target on a damped spring.
local Spring = cairn.part("Spring", {
  target = cairn.field { type = "entity" },
  velocity = vec3(0, 0, 0),
  stiffness = 3,
  damping = 0.8,
})

function Spring:update(dt)
  local position = self.entity.position
  local acceleration = (self.target.position - position) * self.stiffness - self.velocity * self.damping
  self.velocity = self.velocity + acceleration * dt
  self.entity.position = position + self.velocity * dt
end
