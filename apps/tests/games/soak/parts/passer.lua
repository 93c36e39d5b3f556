-- A short-lived entity, which is destroyed while some of its timers are still pending.
local Passer = cairn.part("Passer", {
  touches = 0,
  pace = 1.0,
  other = cairn.field { type = "entity" },
})

function Passer:begin()
  cairn.after(0.4 + math.random() * 0.4, self, "leave")
  cairn.every(0.2, self, "look")
  cairn.tween(self, { pace = 2 }, 0.6)
  cairn.start(self, function()
    cairn.wait(0.5)
    self.entity:send("collision_enter")
  end)
  if self.entity.Agent then
    self.entity.Agent:go_to(vec3(3, 0, 8))
  elseif self.entity.Terrain then
    self.entity.Terrain:raise(self.entity.position, 2, 1)
  end
end

function Passer:look()
  local hit = cairn.physics.raycast(vec3(0, 9, 0), vec3(0, -1, 0), 20)
  self.other = hit and hit.entity or cairn.find_near(self.entity.position, 3)[1]
  cairn.debug.line(vec3.zero, self.entity.position, { seconds = 0.1 })
  cairn.draw.text("seen " .. cairn.time.tick, vec3.zero)
end

function Passer:on_collision_enter()
  self.touches = self.touches + 1
end

Passer.on_trigger_enter = Passer.on_collision_enter

function Passer:leave()
  self.entity:destroy()
end
