-- Walks to and fro between two posts, and hurries while its target is near.
local Patroller = cairn.part("Patroller", {
  target = cairn.field { type = "entity" },
  next_post = vec3(4, 0, 0),
  last_post = vec3(-4, 0, 0),
})

function Patroller:update(dt)
  local position = self.entity.position
  if position:distance(self.next_post) < 1 then
    self.next_post, self.last_post = self.last_post, self.next_post
  end
  local speed = position:distance(self.target.position) < 10 and 8 or 4
  self.entity.position = position + (self.next_post - position):normalized() * (speed * dt)
end
