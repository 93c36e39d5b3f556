-- Entity handles. Every member comes from the C++ function table. The most used ones are then replaced by fast paths
-- that access the pose array in place, and that fall back to the C++ function for unusual arguments.

local ffi = require("ffi")
local bridge = require("cairn.core.bridge")
local errors = require("cairn.core.errors")
local native = require("cairn.core.native")
local quat = require("cairn.math.quat")
local inert = require("cairn.world.inert")
local messages = require("cairn.world.messages")
local registry = require("cairn.world.registry")

local type, istype, abs, bor = type, ffi.istype, math.abs, bit.bor
local shared, Vec3, Quat, Mat4, Entity = bridge.shared, bridge.Vec3, bridge.Quat, bridge.Mat4, bridge.Entity
local touch, finders, axis_angle = shared.touch, registry.finders, quat.axis_angle
local world_transform, world_position = shared.world_transform, shared.world_position

--- The squared length below which a position always passes the validation in C++.
local MAX_LENGTH_SQUARED = 1e24

---@type table<string, function>, table<string, function>, table<string, function>
local getters, setters, methods = {}, {}, {}

---@param self any
---@return boolean
local function exists(self)
  return shared.generations[self._index] == self._generation
end

---@param self any
---@return integer
local function id_of(self)
  return self._serial > bridge.LOCAL_SERIALS and bridge.LOCAL_SERIALS - self._serial or self._serial
end

---@param self any
---@param key any
local function raise_destroyed(self, key)
  errors.raise(
    "entity #%d was destroyed, so its '%s' cannot be used; `alive` tells whether one still can be",
    id_of(self),
    type(key) == "string" and key or type(key)
  )
end

--- Notifies the world of a write and returns the pose to write to, like `Transforms::edit`. Read a vector's components
--- before calling this: a vector that is read after a call into C++ has to be allocated.
---@param self any
---@return any
local function edit_pose(self)
  local index = self._index
  if bor(shared.needs_touch[index], shared.is_restricted) ~= 0 and touch(shared, index, self._generation) == 0 then
    native.runtime.check_access(index, true)
  end
  return shared.poses + index
end

--- Online, C++ must see shared code's writes to a local entity, which it may have to undo.
---@param self any
---@return boolean
local function has_fast_path(self)
  return self._index >= 0 or shared.is_online == 0 or shared.access ~= bridge.SHARED_ACCESS
end

local function add_fast_paths()
  local set_position, set_rotation = setters.position, setters.rotation
  local translate, rotate = methods.translate, methods.rotate

  function getters.position(self)
    local pose = shared.poses[self._index]
    return (Vec3(pose.x, pose.y, pose.z))
  end

  function getters.rotation(self)
    local pose = shared.poses[self._index]
    return (Quat(pose.qx, pose.qy, pose.qz, pose.qw))
  end

  function getters.scale(self)
    local pose = shared.poses[self._index]
    return (Vec3(pose.sx, pose.sy, pose.sz))
  end

  function getters.world_position(self)
    local origin = world_position(shared, self._index, self._generation)
    return (Vec3(origin[0], origin[1], origin[2]))
  end

  getters.id = id_of

  function setters.position(self, position)
    if istype(Vec3, position) and position:dot(position) < MAX_LENGTH_SQUARED and has_fast_path(self) then
      local x, y, z = position.x, position.y, position.z
      local pose = edit_pose(self)
      pose.x, pose.y, pose.z = x, y, z
    else
      set_position(self, position)
    end
  end

  function setters.rotation(self, rotation)
    if istype(Quat, rotation) and abs(rotation:dot(rotation) - 1) <= 1e-12 and has_fast_path(self) then
      local x, y, z, w = rotation.x, rotation.y, rotation.z, rotation.w
      local pose = edit_pose(self)
      pose.qx, pose.qy, pose.qz, pose.qw = x, y, z, w
    else
      set_rotation(self, rotation)
    end
  end

  function methods.translate(self, offset)
    if istype(Entity, self) and self._index >= 0 and istype(Vec3, offset) then
      self.position = self.position + offset
    else
      translate(self, offset)
    end
  end

  function methods.rotate(self, axis, angle)
    local length_squared = istype(Vec3, axis) and type(angle) == "number" and axis:dot(axis) + 0 * angle
    if
      istype(Entity, self)
      and self._index >= 0
      and length_squared
      and length_squared > 1e-24
      and length_squared < MAX_LENGTH_SQUARED
    then
      self.rotation = (axis_angle(axis, angle) * self.rotation):normalized()
    else
      rotate(self, axis, angle)
    end
  end
end

local function add_lua_members()
  local add_part = methods.add_part

  function getters.world_matrix(self)
    local m = world_transform(shared, self._index, self._generation)
    return (Mat4(m[0], m[3], m[6], m[9], m[1], m[4], m[7], m[10], m[2], m[5], m[8], m[11], 0, 0, 0, 1))
  end

  function methods.add_part(self, name, fields)
    add_part(self, name, fields)
    return self[name]
  end

  function methods.send(self, message, ...)
    if not istype(Entity, self) then
      errors.raise("send is a method: call it with a colon, as in entity:send(...)")
    end
    return messages.send(self, message, ...)
  end
end

local metatable = {}

function metatable.__index(self, key, ...)
  if key ~= "alive" and not exists(self) then
    return inert.applies_to(self) and inert.member or raise_destroyed(self, key)
  end
  if self._index < 0 and getters[key] and key ~= "local_only" then
    native.runtime.check_access(self._index, false)
  end
  local get = getters[key] or finders[key]
  if get then
    return (get(self))
  end
  local method = methods[key]
  if not method then
    native.raise_unknown("an entity has no '%s', and no part has that name", key, getters, methods, finders)
  end
  return method
end

function metatable.__newindex(self, key, value, ...)
  local set = setters[key]
  if not exists(self) then
    return inert.applies_to(self) or raise_destroyed(self, key)
  elseif set then
    set(self, value)
  elseif finders[key] then
    errors.raise("a part is not assigned: use add_part and remove_part, or set the fields of entity.%s", key)
  elseif getters[key] or methods[key] then
    errors.raise("an entity's '%s' is read-only", key)
  else
    native.raise_unknown("an entity has no '%s' to set (a game's own data goes in a part's fields)", key, setters)
  end
end

function metatable.__tostring(self)
  if not exists(self) then
    return "entity #" .. id_of(self) .. " (destroyed)"
  end
  local name = native.runtime.name_of(self._index, self._generation)
  return name == "" and "entity #" .. id_of(self) or 'entity "' .. name .. '"'
end

ffi.metatype(Entity, metatable)

local entity = { methods = methods, getters = getters, setters = setters }

---@param rows cairn.FunctionRow[]
function entity.start(rows)
  native.bind_members(rows, Entity, "entity", { call = methods, getter = getters, setter = setters })
  add_fast_paths()
  add_lua_members()
end

return entity
