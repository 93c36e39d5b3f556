-- Carries cargo to a spot by its target. The more it carries, the slower it goes.
local Hauler = cairn.part("Hauler", {
  target = cairn.field { type = "entity" },
  drop_offset = vec3(1, 0, 0),
  cargo = cairn.field { type = "map", of = "number", default = { fish = 1, ore = 4, salt = 2, wood = 3 } },
})

function Hauler:update(dt)
  local mass = 0
  for _, kilograms in pairs(self.cargo) do
    mass = mass + kilograms
  end
  local position = self.entity.position
  local heading = (self.target.position + self.drop_offset - position):normalized()
  self.entity.position = position + heading * (20 / mass * dt)
end
