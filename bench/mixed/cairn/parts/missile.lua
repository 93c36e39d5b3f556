-- Flies straight, and is aimed at its target afresh whenever its timer runs out.
local Missile = cairn.part("Missile", {
  target = cairn.field { type = "entity" },
  velocity = vec3(0, 0, 0),
  timer = 0,
})

function Missile:update(dt)
  local position = self.entity.position
  self.timer = self.timer - dt
  if self.timer <= 0 then
    local to_target = self.target.position - position
    self.velocity = to_target:normalized() * 5
    self.timer = 0.11 + to_target:length() * 0.02
  end
  self.entity.position = position + self.velocity * dt
end
