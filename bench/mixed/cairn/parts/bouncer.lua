-- Falls, and bounces on a floor that lies a little below its target.
local GRAVITY = vec3(0, -9.81, 0)

local Bouncer = cairn.part("Bouncer", {
  target = cairn.field { type = "entity" },
  velocity = vec3(1, 0, 0.5),
})

function Bouncer:update(dt)
  local position = self.entity.position
  local velocity = self.velocity + GRAVITY * dt
  if velocity.y < 0 and position.y < self.target.position.y - 2 then
    velocity = vec3(velocity.x, velocity.y * -0.8, velocity.z)
  end
  self.velocity = velocity
  self.entity.position = position + velocity * dt
end
