--- Plays a knock whose volume follows the impact, and is destroyed after a while.
local Ball = cairn.part("Ball", { pitch = 1, life = cairn.field { default = 10, unit = "s" } })

---@param _ Entity
---@param contact Contact
function Ball:on_collision_enter(_, contact)
  local volume = math.min(contact.impulse / 10, 1)
  if volume > 0.03 then
    cairn.sound.play("game:knock", { position = contact.point, volume = volume, pitch = self.pitch, radius = 5 })
  end
end

---@param dt number
function Ball:update(dt)
  self.life = self.life - dt
  if self.life <= 0 then
    self.entity:destroy()
  end
end
