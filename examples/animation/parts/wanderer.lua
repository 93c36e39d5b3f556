--- Goes round the middle of the field at its own pace, and now and then waves.
local Wanderer = cairn.part("Wanderer", { pace = 1.2, next_wave = 0.5 })

function Wanderer:update()
  local entity = self.entity
  entity.Walker.wish = vec3(-entity.position.z, 0, entity.position.x):normalized() * self.pace
  if cairn.time.seconds > self.next_wave then
    self.next_wave = cairn.time.seconds + 4 + 8 * math.random()
    entity.Walker:wave()
  end
end
