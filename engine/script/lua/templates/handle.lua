-- The handle type of one Lua part type. This file is loaded once per type, so that types do not share traces.
--
-- A handle holds only a slot number, which is -1 once the part is removed, and below that for a local part.

local ffi = require("ffi")
local bridge = require("cairn.core.bridge")
local errors = require("cairn.core.errors")
local native = require("cairn.core.native")
local inert = require("cairn.world.inert")

---@type string, table, table<string, function>, table<string, function>, table<integer, any>
local name, class, getters, setters, owners = ...

local type, shared = type, bridge.shared

---@param part any
---@return any
local function use_removed(part)
  if inert.is_needed() and inert.removed_parts[part] then
    return inert.member
  end
  errors.raise("this %s is gone: its entity was destroyed, or the part was removed", name)
end

local metatable = {}

function metatable.__index(self, key, ...)
  local slot = self._slot
  if slot == -1 then
    return (use_removed(self))
  elseif slot < 0 and getters[key] then
    native.runtime.check_access(slot, false)
  end
  if key == "entity" then
    return owners[slot]
  end
  local get = getters[key]
  if get then
    return (get(slot))
  end
  local member = class[key]
  if type(member) == "nil" then
    native.raise_unknown(name .. " has no field or method '%s'", key, getters, class, { entity = true })
  end
  return member
end

function metatable.__newindex(self, key, value, ...)
  local slot, set = self._slot, setters[key]
  if slot == -1 then
    return (use_removed(self))
  elseif not set then
    native.raise_unknown(name .. " has no field '%s' to set (fields are declared in cairn.part)", key, setters)
  elseif slot < 0 and shared.is_online ~= 0 and shared.access == bridge.SHARED_ACCESS then
    -- The tick may be taken back.
    if native.runtime.note_write(owners[slot], name, key, value, false) then
      set(slot, value)
      native.runtime.note_write(owners[slot], name, key, value, true)
    end
  else
    set(slot, value)
  end
end

function metatable.__tostring(self)
  return self._slot == -1 and name .. " (gone)" or name .. " of " .. tostring(owners[self._slot])
end

return ffi.metatype(ffi.typeof("struct { const int32_t _slot; }"), metatable)
