-- The Lua side of include/cairn/script/local_handles.hpp.

local ffi = require("ffi")
local bridge = require("cairn.core.bridge")
local values = require("cairn.core.values")
local roots = require("cairn.state.roots")
local ordered = require("cairn.stdlib.ordered")
local registry = require("cairn.world.registry")

local local_handles = {}

---@class cairn.HandlePlace
---@field into table
---@field key any
---@field handle any
---@field is_key boolean Whether the handle is the key, and not the value under it.
---@field set function? For a part's field, whose `key` is the slot.

---@type cairn.HandlePlace[]
local places = {}

--- Call it after the rewind, so that no table of the shared game holds such a handle.
---@param first_serial integer
---@return boolean
function local_handles.find(first_serial)
  places = {}
  local waiting, seen = { roots.session }, { [roots.session] = true }
  local function visit(item, into, key, is_key, set)
    if type(item) == "table" and not seen[item] then
      waiting[#waiting + 1], seen[item] = item, true
    elseif ffi.istype(bridge.Entity, item) and item._index >= 0 and item._generation > 0 and item._serial >= first_serial then
      places[#places + 1] = { into = into, key = key, handle = item, is_key = is_key, set = set }
    end
  end
  for _, part_type in next, registry.by_id do
    ---@cast part_type cairn.LuaPartType
    for _, field in ipairs(part_type.handles and part_type.lowest_slot < -1 and part_type.boxed or {}) do
      local column = part_type.columns[field.id]
      for slot = part_type.lowest_slot, -2 do
        visit(column[slot], column, slot, false, field.kind == "entity" and part_type.setters[field.name] or nil)
      end
    end
  end
  while #waiting > 0 do
    local into = table.remove(waiting)
    for key, item in next, into do
      visit(key, into, key, true)
      visit(item, into, key, false)
    end
  end
  return #places > 0
end

---@param place cairn.HandlePlace
---@param new any
local function replace_value(place, new)
  if place.set then
    place.set(place.key, new.alive and new or nil)
  else
    rawset(place.into, place.key, new)
  end
end

---@param moves table<integer, any> By old serial: the new handle, or false.
function local_handles.replace(moves)
  local rekeyed = {}
  for _, place in ipairs(places) do
    local serial = place.handle._serial
    local new = moves[serial] == false and values.gone_entity(serial) or moves[serial]
    if new and place.is_key then
      rekeyed[#rekeyed + 1] = { into = place.into, old = place.key, new = new }
    elseif new and rawequal(rawget(place.into, place.key), place.handle) then
      replace_value(place, new)
    end
  end
  -- Two keys may have changed places.
  for _, move in ipairs(rekeyed) do
    move.value = rawget(move.into, move.old)
    rawset(move.into, move.old, nil)
  end
  for _, move in ipairs(rekeyed) do
    rawset(move.into, move.new, move.value)
  end
  places = {}
  ordered.forget_validated()
end

return local_handles
