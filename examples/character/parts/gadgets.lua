--- Is collected when something enters its trigger. Its layer restricts that to the player.
local Gem = cairn.part("Gem")

function Gem:update()
  local seconds, stone = cairn.time.seconds, assert(self.entity:find("stone"))
  stone.position = vec3(0, 0.08 * math.sin(2.5 * seconds), 0)
end

---@param visitor Entity
function Gem:on_trigger_enter(visitor)
  self.entity:destroy()
  visitor:send("gem")
end

--- Moves back and forth, and waits at each end. Setting a kinematic body's position carries what is on it.
local Ferry = cairn.part("Ferry", { from = vec3.zero, to = vec3.zero, period = 10 })

function Ferry:update()
  local swing = math.max(0, math.min(0.5 - 0.62 * math.cos(2 * math.pi * cairn.time.seconds / self.period), 1))
  self.entity.position = self.from:lerp(self.to, swing * swing * (3 - 2 * swing))
end

--- Lowers a gate while anything is inside its trigger.
local Plate = cairn.part("Plate", { gate = cairn.field { type = "entity" } })

---@param dt number
function Plate:update(dt)
  local place = self.gate.position
  local wanted = #self.entity.Trigger.inside > 0 and -1.48 or 1.5
  if place.y ~= wanted then
    self.gate.position = vec3(place.x, math.max(place.y - 3 * dt, math.min(wanted, place.y + 6 * dt)), place.z)
  end
end

--- Launches whatever steps or lands on it.
local Springboard = cairn.part("Springboard", { speed = 14.5 })

---@param visitor Entity
function Springboard:on_trigger_enter(visitor)
  if visitor.Character then
    visitor.Character:jump(self.speed)
  else
    local velocity = visitor.Body.velocity
    visitor.Body.velocity = vec3(velocity.x, self.speed, velocity.z)
  end
end
