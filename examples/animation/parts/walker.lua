--- Moves a hiker at the requested velocity, and passes its speed to its Animator.
local Walker = cairn.part("Walker", { wish = vec3.zero, speed = 0 }, { order = 10 })

--- In m/s².
local ACCELERATION = 5

---@param dt number
function Walker:update(dt)
  local entity, wanted = self.entity, self.wish:length()
  self.speed = self.speed + math.max(-ACCELERATION * dt, math.min(wanted - self.speed, ACCELERATION * dt))
  if wanted > 0.01 then
    entity.rotation = entity.rotation:slerp(quat.look(self.wish), math.min(8 * dt, 1))
  end
  entity:translate(entity.forward * (self.speed * dt))
  entity.Animator:set("speed", self.speed)
end

function Walker:wave()
  self.entity.Animator:play("Wave", { layer = "greeting", loop = false, fade = 0.3 })
end
