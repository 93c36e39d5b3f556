local pitch = require("pitch")

local Ball = cairn.part("Ball")

function Ball:on_line_up()
  self.entity:teleport(vec3(0, pitch.BALL_RADIUS, 0))
  self.entity.Body.velocity = vec3.zero
  self.entity.Body.angular_velocity = vec3.zero
end

--- A little to one side, so that no two kick-offs are alike.
function Ball:on_kick_off()
  self.entity.Body.velocity = vec3(0, 7, 4 * math.random() - 2)
end

--- It drifts away from the boards, where nobody could get behind it.
function Ball:update()
  local position = self.entity.position
  local room = math.min(pitch.HALF_LENGTH - math.abs(position.x), pitch.HALF_WIDTH - math.abs(position.z))
  if room < 2 and math.abs(position.z) > pitch.GOAL_HALF_WIDTH then
    self.entity.Body:apply_force(-position:normalized() * 6)
  end
end

---@param other Entity
---@param contact Contact
function Ball:on_collision_enter(other, contact)
  local strength = math.min(1, contact.impulse / 25)
  if strength > 0.15 then
    cairn.sound.play(
      "game:kick",
      { position = contact.point, radius = 25, volume = strength, pitch = 0.8 + strength / 2 }
    )
  end
  if other.Pawn then
    self.entity.Particles:emit(math.floor(30 * strength), { position = contact.point })
  end
end
