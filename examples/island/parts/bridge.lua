local effects = require("effects")
local plan = require("land.plan")

--- A drawbridge that is stuck up. A thrown stone frees it, and it falls on its hinge.
local Bridge = cairn.part("Bridge", { falling = false })

---@param other Entity
function Bridge:on_collision_enter(other)
  local entity = self.entity
  if other.Stone and not self.falling then
    self.falling = true
    entity.Body.motion = "dynamic"
    entity:add_part("Joint", { type = "hinge", axis = vec3(0, 0, 1) })
    cairn.sound.play("game:clack", { position = entity.position, radius = 12, pitch = 0.25 })
  end
end

--- Once it lies level it counts as ground, and the navigation grid is rebuilt.
function Bridge:late_update()
  local entity = self.entity
  if not self.falling or entity.up.x > 0.02 then
    return
  end
  entity:remove_part("Joint")
  entity.Body.motion = "static"
  entity.rotation = quat.identity
  cairn.find("paths").NavGrid:rebuild()

  local tip = entity:to_world(vec3(-plan.bridge.length, 0, 0))
  effects.dust(tip, 1.4)
  cairn.sound.play("game:crash", { position = tip, radius = 12, pitch = 1.3 })
  cairn.broadcast("way_opened")
  cairn.broadcast("news", "The way to the quarry is open")
  entity:remove_part("Bridge")
end
