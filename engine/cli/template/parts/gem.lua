local Gem = cairn.part("Gem", { collector = cairn.field { type = "entity" } })

---@param dt number
function Gem:update(dt)
  self.entity:rotate(vec3.up, 2 * dt)
  if self.entity.position:distance(self.collector.position) < 1 then
    cairn.broadcast("gem_taken")
    self.entity:destroy()
  end
end
