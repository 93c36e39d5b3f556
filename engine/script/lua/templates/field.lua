-- The getter and setter of one field of a Lua part. This file is loaded once per field, so that the field's kind,
-- offset and range are constants in a trace, and an access compiles to a load or a store.
--
-- The setter handles only values that are already valid. Others go to `set_checked`, which converts them or raises an
-- error.

local ffi = require("ffi")
local bridge = require("cairn.core.bridge")

---@type cairn.FieldLayout, any, integer, table, fun(slot: integer, value: any), fun(slot: integer): any
local field, parts, width, column, set_checked, get_for_frame = ...

local type, istype, abs = type, ffi.istype, math.abs
local shared, Vec3, Quat, Entity = bridge.shared, bridge.Vec3, bridge.Quat, bridge.Entity
local kind, offset, min, max, persistent = field.kind, field.offset, field.min, field.max, field.persistent

local choices = {}
for _, choice in ipairs(field.choices) do
  choices[choice] = true
end

---@param slot integer
---@return any
local function get(slot)
  if offset < 0 then
    -- What a frame writes into a table must not reach the simulation.
    if persistent and shared.in_frame ~= 0 then
      return (get_for_frame(slot))
    end
    return column[slot]
  elseif kind == "entity" then
    local entity = column[slot]
    return entity and shared.generations[entity._index] == entity._generation and entity or nil
  end
  local row = parts.rows + (slot * width + offset)
  if kind == "boolean" then
    return row[0] ~= 0
  elseif kind == "vec3" then
    return (Vec3(row[0], row[1], row[2]))
  elseif kind == "quat" then
    return (Quat(row[0], row[1], row[2], row[3]))
  end
  return row[0]
end

---@param number number
---@return boolean
local function in_range(number)
  return number >= min and number <= max
end

---@param row any
---@param value any
---@return boolean written
local function write_row(row, value)
  if kind == "number" or kind == "integer" then
    if type(value) == "number" and in_range(value) and (kind == "number" or value % 1 == 0) then
      row[0] = value
      return true
    end
  elseif kind == "boolean" then
    if type(value) == "boolean" then
      row[0] = value and 1 or 0
      return true
    end
  elseif kind == "vec3" then
    if istype(Vec3, value) and in_range(value.x) and in_range(value.y) and in_range(value.z) then
      row[0], row[1], row[2] = value.x, value.y, value.z
      return true
    end
  elseif kind == "quat" then
    if istype(Quat, value) and abs(value:dot(value) - 1) <= 1e-12 then
      row[0], row[1], row[2], row[3] = value.x, value.y, value.z, value.w
      return true
    end
  elseif type(value) == "nil" then
    row[0], row[1] = 0, 0
    return true
  elseif istype(Entity, value) and value._index >= 0 and shared.generations[value._index] == value._generation then
    row[0], row[1] = value._index, value._generation
    return true
  end
  return false
end

---@param value any
---@return boolean
local function fits_column(value)
  if kind == "string" or kind == "table" then
    return type(value) == kind
  elseif kind == "asset" then
    return type(value) == "string"
  end
  -- A view is left to `set_checked`, which stores a copy, as a save would.
  return (kind == "any" and type(value) ~= "userdata") or (kind == "enum" and choices[value] == true)
end

--- Whether a frame, or else a local part, may not write to the field.
---@param slot integer
---@return boolean
local function is_refused(slot)
  if shared.in_frame ~= 0 then
    return persistent
  end
  return slot >= 0
end

---@param slot integer
---@param value any
local function set(slot, value)
  if shared.is_restricted ~= 0 and is_refused(slot) then
    set_checked(slot, value)
  elseif offset >= 0 then
    if not write_row(parts.rows + (slot * width + offset), value) then
      set_checked(slot, value)
    elseif kind == "entity" then
      column[slot] = value or false
    end
  elseif fits_column(value) then
    column[slot] = value
  else
    set_checked(slot, value)
  end
end

return get, set
