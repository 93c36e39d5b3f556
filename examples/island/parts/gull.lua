--- Flies in a circle. It is cosmetic, so it moves in `frame_update` and costs the simulation nothing.
local Gull = cairn.part("Gull", { center = vec3.zero, radius = 8, phase = 0 })

--- In m/s.
local SPEED = 4

function Gull:frame_update()
  local seconds = cairn.time.seconds
  local angle = self.phase + seconds * SPEED / self.radius
  self.entity.position = self.center + quat.euler(0, angle) * vec3(self.radius, math.sin(2 * angle), 0)
  self.entity.rotation = quat.euler(0, angle, 0.35)
  self.entity.scale = vec3(1, 0.7 + 0.65 * math.sin(7 * seconds + self.phase), 1)
end
