--- A Trigger under the waves. What falls in decides what comes of that.
local Sea = cairn.part("Sea", {})

---@param other Entity
function Sea:on_trigger_enter(other)
  other:send("sink")
end
