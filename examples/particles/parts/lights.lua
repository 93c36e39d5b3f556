local Flash = cairn.part("Flash", { decay = cairn.field { default = 3, unit = "1/s" } })

---@param dt number
function Flash:update(dt)
  local light = self.entity.Light
  light.intensity = light.intensity * math.exp(-self.decay * dt)
end

--- A fire's light and sound, which follow its particle count.
local Flicker = cairn.part("Flicker", { flames = cairn.field { type = "entity" } })

function Flicker:update()
  local time, flames = cairn.time.seconds, self.flames.Particles
  local strength = flames.count / (flames.rate * flames.lifetime)
  self.entity.Light.intensity = strength * (5 + 0.5 * math.sin(11 * time) + 0.4 * math.sin(17.3 * time))
  self.entity.Sound.volume = strength
end
