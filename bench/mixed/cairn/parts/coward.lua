-- Runs from its target when that is near, and otherwise creeps home.
local Coward = cairn.part("Coward", {
  target = cairn.field { type = "entity" },
  home = vec3(0, 0, 0),
  fear_radius = 12,
})

function Coward:update(dt)
  local position = self.entity.position
  local away = position - self.target.position
  if away:length() < self.fear_radius then
    self.entity.position = position + away:normalized() * (3 * dt)
  else
    self.entity.position = position:lerp(self.home, 0.2 * dt)
  end
end
