--- Drives its slider's motor up and down.
local Piston = cairn.part("Piston")

function Piston:update()
  self.entity.Joint.motor_target = cairn.time.seconds % 2 > 1.4 and 0.75 or 0
end

--- Steers as a tank does, by the speeds of the wheels on each side.
local Buggy = cairn.part("Buggy", {
  left = cairn.field { type = "list", of = "entity" },
  right = cairn.field { type = "list", of = "entity" },
  wheel_speed = cairn.field { default = 16, unit = "rad/s" },
})

function Buggy:update()
  local throttle, steer = cairn.input.axis("throttle"), cairn.input.axis("steer")
  for index = 1, 2 do
    self.left[index].Joint.motor_speed = (throttle + 0.6 * steer) * self.wheel_speed
    self.right[index].Joint.motor_speed = (throttle - 0.6 * steer) * self.wheel_speed
  end
end

--- Draws its entity's distance joint, whose other end is in the world.
local Cord = cairn.part("Cord", { line = cairn.field { type = "entity" } })

function Cord:init()
  self.line = cairn.spawn { Model = { material = { color = "#3a3026" } } }
  self:late_update()
end

function Cord:late_update()
  local joint = self.entity.Joint
  local from, to = self.entity:to_world(joint.anchor), joint.other_anchor
  if to and from ~= to then
    self.line.position, self.line.rotation = (from + to) / 2, quat.between(vec3.up, to - from)
    self.line.scale = vec3(0.06, from:distance(to), 0.06)
  end
end

function Cord:shutdown()
  if self.line then
    self.line:destroy()
  end
end
