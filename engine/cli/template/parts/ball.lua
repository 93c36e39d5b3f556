local Ball = cairn.part("Ball", { force = 14, jump_speed = 5, start = vec3(0, 0, 0) })

function Ball:update()
  local entity = self.entity

  -- "right", "ahead" and "jump" are bound to keys and gamepads in cairn.json.
  local right = cairn.camera.right
  local ahead = vec3.up:cross(right)
  entity.Body:apply_force((right * cairn.input.axis("right") + ahead * cairn.input.axis("ahead")) * self.force)

  if cairn.input.pressed("jump") and cairn.physics.raycast(entity.position, -vec3.up, 0.6, { ignore = entity }) then
    entity.Body:apply_impulse(vec3.up * self.jump_speed * entity.Body.mass)
  end

  if entity.position.y < -10 then
    entity:teleport(self.start)
    entity.Body.velocity = vec3.zero
  end
end
