-- The type of a value, by the names that games use: `cairn.type` and the wording of error messages.

local ffi = require("ffi")
local bridge = require("cairn.core.bridge")

local type, tonumber, typeof = type, tonumber, ffi.typeof

local value_types = {}

---@type table<number, string>
local by_ctype = {
  [tonumber(bridge.Vec3) or 0] = "vec3",
  [tonumber(bridge.Quat) or 0] = "quat",
  [tonumber(bridge.Mat4) or 0] = "mat4",
  [tonumber(bridge.Entity) or 0] = "entity",
}

---@type table<number, cairn.PartType>
local part_types = {}

---@param ctype ffi.ctype*
---@param part_type cairn.PartType
function value_types.add_part_type(ctype, part_type)
  local id = tonumber(ctype) or 0
  by_ctype[id] = "part"
  part_types[id] = part_type
end

--- Like `type`, but with "vec3", "quat", "mat4", "entity" and "part" in place of "cdata". A view is a "table".
---@param value any
---@return string
function value_types.of(value)
  local kind = type(value)
  if kind == "cdata" then
    return by_ctype[tonumber(typeof(value))] or kind
  end
  return kind == "userdata" and "table" or kind
end

--- The type of a part's handle; nil for any other value.
---@param value any
---@return cairn.PartType?
function value_types.part_type(value)
  return type(value) == "cdata" and part_types[tonumber(typeof(value))] or nil
end

--- For messages: "nil", "a number", "an entity".
---@param value any
---@return string
function value_types.describe(value)
  local kind = value_types.of(value)
  if kind == "nil" then
    return kind
  elseif kind == "number" and not (math.abs(value) < math.huge) then
    return value ~= value and "NaN" or "infinity"
  elseif kind == "vec3" and not (math.abs(value.x + value.y + value.z) < math.huge) then
    return "a vec3 that is not finite"
  end
  return (kind == "entity" and "an " or "a ") .. kind
end

--- The quoted type name for a ctype ID. LuaJIT's own messages call each of these types "struct" and its ID.
---@param id string
---@return string
function value_types.describe_ctype(id)
  local part_type = part_types[tonumber(id)]
  return "'" .. (part_type and part_type.name or by_ctype[tonumber(id)] or "cdata") .. "'"
end

return value_types
