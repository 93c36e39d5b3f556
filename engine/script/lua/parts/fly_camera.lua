local FlyCamera = cairn.part("FlyCamera", {
  speed = cairn.field { default = 8, range = { 0, 1e6 }, unit = "m/s", doc = "How fast it flies." },
  boost = cairn.field { default = 3, range = { 0, 1000 }, doc = "Multiplies the speed while Shift is held." },
  sensitivity = cairn.field { default = 0.003, unit = "rad/px", doc = "The rotation per pixel of mouse motion." },
  look_button = cairn.field {
    default = "mouse_right",
    doc = "The action or button to hold for looking around. Empty captures the mouse permanently.",
  },
  _looking = cairn.field { default = false, doc = "Whether it has captured the mouse." },
}, {
  doc = "Flies its entity: W A S D or the left stick to move, E and Q or the triggers to rise and sink, "
    .. "the mouse or the right stick to look.",
})

local input = cairn.input
local MAX_PITCH = math.rad(89)
--- In radians a second.
local STICK_TURN_RATE = 2.5

---@param entity Entity
---@param right number In radians.
---@param down number
local function turn(entity, right, down)
  if right ~= 0 or down ~= 0 then
    local pitch, yaw = entity.rotation:to_euler()
    entity.rotation = quat.euler(math.max(-MAX_PITCH, math.min(pitch - down, MAX_PITCH)), yaw - right)
  end
end

--- Turns the entity by the mouse motion, if the mouse is captured.
function FlyCamera:follow_mouse()
  if self._looking then
    local motion = input.mouse_delta * self.sensitivity
    turn(self.entity, motion.x, motion.y)
  end
end

--- Captures or releases the mouse.
---@param looking boolean
function FlyCamera:set_looking(looking)
  if looking ~= self._looking then
    self._looking, input.relative_mouse = looking, looking
  end
end

---@param dt number
function FlyCamera:update(dt)
  local entity = self.entity
  -- With several cameras, only the active one takes input.
  if entity.Camera and cairn.camera ~= entity then
    self:set_looking(false)
    return
  end
  self:follow_mouse()
  self:set_looking(self.look_button == "" or input.down(self.look_button))
  turn(
    entity,
    input.axis("gamepad_right_x") * STICK_TURN_RATE * dt,
    -input.axis("gamepad_right_y") * STICK_TURN_RATE * dt
  )

  local right = input.axis("d") - input.axis("a") + input.axis("gamepad_left_x")
  local ahead = input.axis("w") - input.axis("s") + input.axis("gamepad_left_y")
  local up = input.axis("e")
    - input.axis("q")
    + input.axis("gamepad_right_trigger")
    - input.axis("gamepad_left_trigger")
  local heading = entity.rotation * vec3(right, 0, -ahead) + vec3(0, up, 0)
  if heading ~= vec3.zero then
    local speed = self.speed * (input.down("left_shift") and self.boost or 1)
    entity:translate(heading * (speed * dt / math.max(1, heading:length())))
  end
end

--- Applies the mouse motion that the next tick will get, so that looking around is smooth at any frame rate.
function FlyCamera:frame_update()
  self:follow_mouse()
end

function FlyCamera:shutdown()
  self:set_looking(false)
end
