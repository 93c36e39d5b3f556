-- Accelerates towards its target, up to a top speed.
local Chaser = cairn.part("Chaser", {
  target = cairn.field { type = "entity" },
  velocity = vec3(0, 0, 0),
  top_speed = 4,
})

function Chaser:update(dt)
  local position = self.entity.position
  local velocity = self.velocity + (self.target.position - position):normalized() * (6 * dt)
  local speed = velocity:length()
  if speed > self.top_speed then
    velocity = velocity * (self.top_speed / speed)
  end
  self.velocity = velocity
  self.entity.position = position + velocity * dt
end
