-- The camera shows the whole pitch, and leans towards the ball.

local Follow = cairn.part("Follow", { focus = vec3.zero })

---@param dt number
function Follow:update(dt)
  local size = cairn.window.size
  local distance = math.max(1, 16 / 9 * size.y / size.x)
  self.focus = self.focus:lerp(cairn.find("ball").position * vec3(0.12, 0, 0.08), 2.5 * dt)
  self.entity.position = self.focus + vec3(0, 20, 24) * distance
  self.entity:look_at(self.focus + vec3(0, 0, -1))
end

-- A host shows the pitch before its first tick, while it waits for players.
function Follow:init()
  self:update(0)
end
