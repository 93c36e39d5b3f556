--- Moves a directional light across the sky. The sky's colours follow the light.
local Day = cairn.part("Day", { hour = 16.3, hours_per_second = 0.05 })

---@param dt number
function Day:update(dt)
  local hurry = cairn.input.axis("right") - cairn.input.axis("left")
  self.hour = (self.hour + (self.hours_per_second + 2 * hurry) * dt) % 24

  local angle = (self.hour - 12) / 12 * math.pi
  local to_sun = vec3(-math.sin(angle), 0.85 * math.cos(angle), 0.53 * math.cos(angle))
  self.entity:look_at(-to_sun)
  local height = math.min(math.max(to_sun.y / 0.5, 0), 1)
  self.entity.Light.color = { 1, 0.45 + 0.5 * height, 0.2 + 0.65 * height }
  -- The intensity never reaches zero, because a world with no sun gets a daytime sky.
  self.entity.Light.intensity = (3 - 2 * to_sun.y) * math.sqrt(height) + 1e-4
end
