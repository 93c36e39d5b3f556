--- A chime, which rings and glows when it is struck.
local Bar = cairn.part("Bar", { pitch = 1, glow = 0 })

function Bar:on_strike()
  cairn.sound.play("game:chime", { parent = self.entity, pitch = self.pitch, radius = 5, volume = 0.7 })
  self.glow = 1
end

function Bar:on_collision_enter()
  self:on_strike()
end

---@param dt number
function Bar:update(dt)
  if self.glow > 0 then
    self.glow = math.max(0, self.glow - dt)
    self.entity.Model.tint = 1 + 5 * self.glow ^ 2
  end
end
