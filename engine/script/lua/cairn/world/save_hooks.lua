-- The Lua runtime's save hooks, which host.cpp registers as "scripts".

local timers = require("cairn.api.timers")
local bridge = require("cairn.core.bridge")
local value_types = require("cairn.core.value_types")
local values = require("cairn.core.values")
local registry = require("cairn.world.registry")
local views = require("cairn.world.views")

local save_hooks = {}

--- Lists the destroyed entities that tables in persistent fields still refer to. `pairs` orders such an entity by its
--- serial, which only its handle stores.
---@return number[][] # The serial, index and generation of each.
function save_hooks.save()
  local destroyed, seen = {}, {}

  ---@param value any
  local function visit(value)
    value = views.plain(value)
    local kind = value_types.of(value)
    if (kind ~= "table" and kind ~= "entity") or seen[value] then
      return
    end
    seen[value] = true
    if kind == "table" then
      for key, item in next, getmetatable(value) == nil and value or {} do
        visit(key)
        visit(item)
      end
    elseif bridge.shared.generations[value._index] ~= value._generation then
      destroyed[#destroyed + 1] = { value._serial, value._index, value._generation }
    end
  end

  for _, part_type in pairs(registry.by_id) do
    ---@cast part_type cairn.LuaPartType
    for _, field in ipairs(part_type.boxed or {}) do
      local holds_tables = field.persistent and field.kind ~= "entity" and field.kind ~= "string"
      for _, value in pairs(holds_tables and part_type.columns[field.id] or {}) do
        visit(value)
      end
    end
  end
  table.sort(destroyed, function(first, second)
    return first[1] < second[1]
  end)
  values.retain_displaced_handles()
  return destroyed
end

---@param destroyed number[][] The result of `save`.
function save_hooks.prepare(destroyed)
  values.retain_displaced_handles()
  values.set_destroyed_serials(destroyed)
end

function save_hooks.restore()
  values.set_destroyed_serials(nil)
  timers.remove_dropped()
  for _, part_type in pairs(registry.by_id) do
    ---@cast part_type cairn.LuaPartType
    part_type.reusable_handles = nil
  end
end

return save_hooks
