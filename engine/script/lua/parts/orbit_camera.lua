local OrbitCamera = cairn.part("OrbitCamera", {
  target = cairn.field { type = "entity", doc = "An entity to follow." },
  center = cairn.field {
    default = vec3.zero,
    unit = "m",
    doc = "The point that it orbits: in world space, or relative to the target.",
  },
  distance = cairn.field { default = 8, range = { 1e-3, 1e7 }, unit = "m", doc = "The distance from the centre." },
  yaw_degrees = cairn.field { default = 30, doc = "The angle around the centre; 0 looks along -Z." },
  pitch_degrees = cairn.field { default = 25, range = { -89, 89 }, doc = "The angle above the centre." },
  sensitivity = cairn.field { default = 0.005, unit = "rad/px", doc = "The rotation per pixel of mouse motion." },
  turn_button = cairn.field { default = "mouse_left", doc = "The action or button to hold for turning." },
  pan_button = cairn.field { default = "mouse_middle", doc = "The action or button to hold for moving the centre." },
}, {
  doc = "Orbits its entity around a point. Dragging or the right stick turns it, and the wheel zooms.",
  order = 100,
})

local input = cairn.input
--- In degrees a second.
local STICK_TURN_RATE = 140
local ZOOM_PER_NOTCH = 0.88
--- The fraction of the distance that one pixel of mouse motion pans by.
local PAN_PER_PIXEL = 0.0016

---@param value number
---@param low number
---@param high number
---@return number
local function clamp(value, low, high)
  return math.max(low, math.min(value, high))
end

--- The yaw and pitch, in degrees, after applying the current input.
---@param dt number
---@return number, number
function OrbitCamera:steered(dt)
  local turn = vec3(input.axis("gamepad_right_x"), -input.axis("gamepad_right_y"), 0) * (STICK_TURN_RATE * dt)
  if input.down(self.turn_button) and not input.pressed(self.turn_button) then
    turn = turn + input.mouse_delta * math.deg(self.sensitivity)
  end
  return self.yaw_degrees - turn.x, clamp(self.pitch_degrees + turn.y, -89, 89)
end

--- Places the entity on its orbit, facing the centre.
---@param yaw_degrees number
---@param pitch_degrees number
function OrbitCamera:place(yaw_degrees, pitch_degrees)
  local center = self.target and self.target.world_position + self.center or self.center
  local rotation = quat.euler(-math.rad(pitch_degrees), math.rad(yaw_degrees))
  self.entity.world_rotation = rotation
  self.entity.world_position = center + rotation * vec3(0, 0, self.distance)
end

--- Whether it takes input: its entity has no Camera, or the active one.
---@return boolean
function OrbitCamera:has_input()
  return not self.entity.Camera or cairn.camera == self.entity
end

function OrbitCamera:init()
  self:place(self.yaw_degrees, self.pitch_degrees)
end

--- Runs after physics, so that it follows the target's new position.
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

--- While dragging, shows the turn that the next tick will make, around the interpolated centre.
function OrbitCamera:frame_update()
  if self:has_input() and input.down(self.turn_button) then
    local yaw_degrees, pitch_degrees = self:steered(0)
    self:place(yaw_degrees, pitch_degrees)
  end
end
