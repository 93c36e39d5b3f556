-- Turns its gaze towards its target, and advances only while that is in view.
local Sentry = cairn.part("Sentry", {
  target = cairn.field { type = "entity" },
  gaze = vec3(0, 0, -1),
  view_cosine = 0.7,
})

function Sentry:update(dt)
  local position = self.entity.position
  local bearing = (self.target.position - position):normalized()
  self.gaze = self.gaze:lerp(bearing, 2 * dt):normalized()
  if self.gaze:dot(bearing) > self.view_cosine then
    self.entity.position = position + self.gaze * (2 * dt)
  end
end
