-- Eases towards a place beside its target, as a camera does.
local Follower = cairn.part("Follower", {
  target = cairn.field { type = "entity" },
  offset = vec3(0, 2, 4),
  sharpness = 1.5,
})

function Follower:update(dt)
  local blend = 1 - math.exp(-self.sharpness * dt)
  self.entity.position = self.entity.position:lerp(self.target.position + self.offset, blend)
end
