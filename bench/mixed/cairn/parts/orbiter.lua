-- Circles its target about an axis.
local Orbiter = cairn.part("Orbiter", {
  target = cairn.field { type = "entity" },
  axis = vec3(0, 0.8, 0.6),
  rate = 0.5,
})

function Orbiter:update(dt)
  local position = self.entity.position
  local tangent = self.axis:cross(position - self.target.position)
  self.entity.position = position + tangent * (self.rate * dt)
end
