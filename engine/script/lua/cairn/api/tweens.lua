-- `cairn.tween` and `cairn.cancel`.

local errors = require("cairn.core.errors")
local native = require("cairn.core.native")
local value_types = require("cairn.core.value_types")

local runtime = native.runtime

local tweens = {}

---@param what string
---@param target any
---@return any entity, integer? type_id
local function split_target(what, target)
  local part_type = value_types.part_type(target)
  if part_type then
    return part_type.owner(target), part_type.id
  elseif value_types.of(target) ~= "entity" then
    errors.expected(what, "an entity or a part", target)
  end
  return target, nil
end

---@param target any
---@param goals table
---@param seconds number
---@param options table?
function tweens.tween(target, goals, seconds, options)
  local entity, type_id = split_target("cairn.tween", target)
  runtime.tween(entity, type_id, goals, seconds, options)
end

---@param target any
---@param name string
function tweens.cancel(target, name)
  local entity, type_id = split_target("cairn.cancel", target)
  runtime.cancel(entity, type_id, name)
end

return tweens
