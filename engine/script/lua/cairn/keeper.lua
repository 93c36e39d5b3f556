-- The runtime's own share of saving and loading.

local bridge = require("cairn.bridge")
local kinds = require("cairn.kinds")
local registry = require("cairn.registry")
local timers = require("cairn.timers")
local values = require("cairn.values")
local views = require("cairn.views")

local keeper = {}

--- A table may go on holding an entity that is gone. `pairs` orders it by its serial, which only its handle knows.
---@return number[][] # The serial, index and generation of each.
function keeper.save()
  local numbers, seen = {}, {}

  ---@param value any
  local function look_at(value)
    value = views.plain(value)
    local kind = kinds.of(value)
    if (kind ~= "table" and kind ~= "entity") or seen[value] then
      return
    end
    seen[value] = true
    if kind == "table" then
      for key, item in next, getmetatable(value) == nil and value or {} do
        look_at(key)
        look_at(item)
      end
    elseif bridge.shared.generations[value._index] ~= value._generation then
      numbers[#numbers + 1] = { value._serial, value._index, value._generation }
    end
  end

  for _, part_type in pairs(registry.by_id) do
    ---@cast part_type cairn.LuaPartType
    for _, field in ipairs(part_type.boxed or {}) do
      local holds_tables = field.lasting and field.kind ~= "entity" and field.kind ~= "string"
      for _, value in pairs(holds_tables and part_type.columns[field.id] or {}) do
        look_at(value)
      end
    end
  end
  table.sort(numbers, function(first, second)
    return first[1] < second[1]
  end)
  values.remember_handles()
  return numbers
end

---@param gone number[][] What `save` gave.
function keeper.prepare(gone)
  values.remember_handles()
  values.expect_gone(gone)
end

function keeper.restore()
  values.expect_gone(nil)
  timers.forget_dropped()
  for _, part_type in pairs(registry.by_id) do
    ---@cast part_type cairn.LuaPartType
    part_type.parked = nil
  end
end

return keeper
