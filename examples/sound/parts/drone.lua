--- Flies in a circle.
local Drone = cairn.part("Drone", {
  center = vec3(0, 3.4, 0),
  radius = cairn.field { default = 7, unit = "m" },
  speed = cairn.field { default = 7, unit = "m/s" },
  angle = 1.2,
})

---@param dt number
function Drone:update(dt)
  self.angle = self.angle + self.speed / self.radius * dt
  self.entity.rotation = quat.euler(-0.15, self.angle, 0.3)
  self.entity.position = self.center + quat.euler(0, self.angle) * vec3(self.radius, 0, 0)
end
