--- A few workers who stay idle until the keeper finds them.
local Castaways = cairn.part("Castaways", { workers = cairn.field { type = "list", of = "entity" } })

---@param other Entity
function Castaways:on_trigger_enter(other)
  if not other.Keeper then
    return
  end
  for _, worker in ipairs(self.workers) do
    worker:send("found")
  end
  cairn.sound.play("game:fanfare", { volume = 0.4, pitch = 1.5 })
  cairn.broadcast("news", ("%d castaways join the crew"):format(#self.workers))
  self.entity:destroy()
end
