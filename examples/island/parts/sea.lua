--- A Trigger under the waves. The entity that falls in handles the result itself.
local Sea = cairn.part("Sea", {})

---@param other Entity
function Sea:on_trigger_enter(other)
  other:send("sink")
end
