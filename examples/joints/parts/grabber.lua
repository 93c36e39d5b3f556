--- Attaches whatever is under the pointer to the pointer, with a spring.
local Grabber = cairn.part("Grabber", { spring = cairn.field { type = "entity" }, depth = 0 })

local input = cairn.input

function Grabber:grab()
  local hit = cairn.physics.pick(input.mouse_position)
  if hit and hit.entity.Body.motion == "dynamic" then
    self.depth = hit.distance
    self.spring = cairn.spawn {
      parent = hit.entity,
      world_position = hit.point,
      Joint = {
        type = "distance",
        other_anchor = hit.point,
        limits = { 0, 0.05 },
        spring_frequency = 2.5,
        spring_damping = 1,
      },
      Cord = {},
    }
  end
end

function Grabber:update()
  if input.pressed("grab") then
    self:grab()
  elseif self.spring and input.down("grab") then
    local ray = assert(cairn.camera).Camera:ray(input.mouse_position)
    self.spring.Joint.other_anchor = ray.origin + ray.direction * self.depth
  elseif self.spring then
    self.spring:destroy()
  end
end
