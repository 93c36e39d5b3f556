local OrbitCamera = cairn.part("OrbitCamera", {
  target = cairn.field { type = "entity", doc = "An entity to follow." },
  center = cairn.field { default = vec3.zero, unit = "m", doc = "What it circles: in the world, or from the target." },
  distance = cairn.field { default = 8, range = { 1e-3, 1e7 }, unit = "m", doc = "From the centre." },
  yaw_degrees = cairn.field { default = 30, doc = "Around the centre; 0 looks along -Z." },
  pitch_degrees = cairn.field { default = 25, range = { -89, 89 }, doc = "Above the centre." },
  sensitivity = cairn.field { default = 0.005, unit = "rad/px", doc = "How far the mouse turns it." },
  turn_button = cairn.field { default = "mouse_left", doc = "The action or button to hold for turning." },
  pan_button = cairn.field { default = "mouse_middle", doc = "The one to hold for moving the centre." },
}, {
  doc = "Circles its entity around a point: drag or push the right stick to turn, and the wheel zooms.",
  order = 100,
})

local input = cairn.input
--- In degrees a second.
local STICK_TURN = 140
local ZOOM_PER_NOTCH = 0.88
--- The share of the distance that one pixel pans by.
local PAN_PER_PIXEL = 0.0016

---@param value number
---@param least number
---@param most number
---@return number
local function clamp(value, least, most)
  return math.max(least, math.min(value, most))
end

--- The yaw and pitch after the input that is being read now.
---@param dt number
---@return number, number
function OrbitCamera:steered(dt)
  local turn = vec3(input.axis("gamepad_right_x"), -input.axis("gamepad_right_y"), 0) * (STICK_TURN * dt)
  if input.down(self.turn_button) and not input.pressed(self.turn_button) then
    turn = turn + input.mouse_delta * math.deg(self.sensitivity)
  end
  return self.yaw_degrees - turn.x, clamp(self.pitch_degrees + turn.y, -89, 89)
end

---@param yaw_degrees number
---@param pitch_degrees number
function OrbitCamera:place(yaw_degrees, pitch_degrees)
  local center = self.target and self.target.world_position + self.center or self.center
  local rotation = quat.euler(-math.rad(pitch_degrees), math.rad(yaw_degrees))
  self.entity.world_rotation = rotation
  self.entity.world_position = center + rotation * vec3(0, 0, self.distance)
end

---@return boolean
function OrbitCamera:has_input()
  return not self.entity.Camera or cairn.camera == self.entity
end

function OrbitCamera:init()
  self:place(self.yaw_degrees, self.pitch_degrees)
end

--- After physics, so that it follows where the target has got to.
---@param dt number
function OrbitCamera:late_update(dt)
  if self:has_input() then
    self.yaw_degrees, self.pitch_degrees = self:steered(dt)
    self.distance = clamp(self.distance * ZOOM_PER_NOTCH ^ input.wheel, 1e-3, 1e7)
    if input.down(self.pan_button) and not input.pressed(self.pan_button) then
      local motion = input.mouse_delta * (self.distance * PAN_PER_PIXEL)
      self.center = self.center + self.entity.world_rotation * vec3(-motion.x, motion.y, 0)
    end
  end
  self:place(self.yaw_degrees, self.pitch_degrees)
end

--- While dragging, shows the turn that the next tick will make, around the centre as it is drawn now.
function OrbitCamera:frame_update()
  if self:has_input() and input.down(self.turn_button) then
    local yaw_degrees, pitch_degrees = self:steered(0)
    self:place(yaw_degrees, pitch_degrees)
  end
end
