-- Passes values to C++ by pushing them on its stack, and from C++ by reading the bridge's cells.

local ffi = require("ffi")
local new_table = require("table.new")
local bridge = require("cairn.core.bridge")
local make_handle_pool = require("cairn.core.handle_pool")
local value_types = require("cairn.core.value_types")
local ordered = require("cairn.stdlib.ordered")
local views = require("cairn.world.views")

local type, next, rawequal, getmetatable, istype = type, next, rawequal, getmetatable, ffi.istype
local shared, Vec3, Quat, Entity = bridge.shared, bridge.Vec3, bridge.Quat, bridge.Entity
local push_plain, push_text, push_table = shared.push_plain, shared.push_text, shared.push_table
local end_trace = bridge.end_trace

---@type any
local C = ffi.C
local NIL, BOOLEAN, NUMBER, TEXT = C.cell_nil, C.cell_boolean, C.cell_number, C.cell_text
local VEC3, QUAT, ENTITY, LIST, MAP = C.cell_vec3, C.cell_quat, C.cell_entity, C.cell_list, C.cell_map

local MAX_DEPTH = 200

local values = {}

--- The one handle of each entity, by its index, so that entities can be compared and used as keys.
---@type table<integer, any>
local entities = {}

local new_entity = make_handle_pool(Entity)
local WritableEntity = ffi.typeof("struct { uint32_t index, generation; double serial; }*")

--- Values that are not data, such as functions, are stored here while C++ holds their index.
---@type any[]
local script_objects = {}

--- The tables that are being pushed, to detect one that contains itself.
---@type table<table, boolean>
local pushing = {}

--- Called when a callback starts. By then C++ has passed back every script object that must be stored.
function values.clear_script_objects()
  if #script_objects > 0 then
    script_objects = {}
  end
end

---@param value any
---@param description string
local function push_script_object(value, description)
  script_objects[#script_objects + 1] = value
  shared.push_script_object(shared, #script_objects, description)
end

---@type fun(t: table, depth: integer)
local push_contents

---@param value any
---@param depth integer?
local function push(value, depth, ...)
  local kind = type(value)
  if kind == "number" then
    push_plain(shared, NUMBER, value, 0, 0, 0)
  elseif kind == "string" then
    push_text(shared, value, #value)
  elseif kind == "nil" then
    push_plain(shared, NIL, 0, 0, 0, 0)
  elseif kind == "boolean" then
    push_plain(shared, BOOLEAN, value and 1 or 0, 0, 0, 0)
  elseif kind == "table" or kind == "userdata" then
    return push_contents(views.plain(value), depth or 1)
  elseif istype(Vec3, value) then
    push_plain(shared, VEC3, value.x, value.y, value.z, 0)
  elseif istype(Quat, value) then
    push_plain(shared, QUAT, value.x, value.y, value.z, value.w)
  elseif istype(Entity, value) then
    push_plain(shared, ENTITY, value._index, value._generation, 0, 0)
  else
    push_script_object(value, value_types.describe(value))
  end
end
values.push = push

function push_contents(t, depth)
  end_trace()
  if getmetatable(t) ~= nil then
    return push_script_object(t, "a table with a metatable")
  elseif pushing[t] or depth > MAX_DEPTH then
    return push_script_object(t, "a table that contains itself or is nested too deep")
  end
  local count, last = 0, 0
  for key in next, t do
    if not ordered.has_order(key) then
      return push_script_object(t, "a table with " .. value_types.describe(key) .. " as a key")
    end
    count = count + 1
    last = math.max(last, type(key) == "number" and key >= 1 and key % 1 == 0 and key or math.huge)
  end

  pushing[t] = true
  if last == count then
    for index = 1, count do
      push(t[index], depth + 1)
    end
  else
    for key, value in ordered.pairs(t) do
      push(key)
      push(value, depth + 1)
    end
  end
  pushing[t] = nil
  push_table(shared, last == count and LIST or MAP, count)
end

--- The handles whose index a newer entity has reused, by serial. Nil until the first save or load, after which a load
--- may bring their entities back.
---@type table<integer, any>?
local displaced_handles

--- While a save is loading: the serials of the destroyed entities that it refers to, by index and generation.
---@type table<string, integer>
local destroyed_serials = {}

function values.retain_displaced_handles()
  displaced_handles = displaced_handles or setmetatable({}, { __mode = "v" })
end

---@param destroyed number[][]? The serial, index and generation of each.
function values.set_destroyed_serials(destroyed)
  destroyed_serials = {}
  for _, numbers in ipairs(destroyed or {}) do
    destroyed_serials[numbers[2] .. ":" .. numbers[3]] = numbers[1]
  end
end

---@param index integer
---@param generation integer
---@param serial integer Zero for a destroyed entity.
---@return any
local function handle_for(index, generation, serial, ...)
  local is_destroyed, before = serial == 0, entities[index]
  if is_destroyed then
    end_trace()
    serial = destroyed_serials[index .. ":" .. generation] or 0
  end
  if displaced_handles and before then
    displaced_handles[before._serial] = before
  end
  local entity = displaced_handles and displaced_handles[serial]
  if serial ~= 0 and not (entity and entity._index == index and entity._generation == generation) then
    entity = new_entity()
    local writable = ffi.cast(WritableEntity, entity) --[[@as any]]
    writable.index, writable.generation, writable.serial = index, generation, serial
  end
  if not is_destroyed then
    entities[index] = entity
  elseif displaced_handles then
    displaced_handles[serial] = entity
  end
  return entity
end

---@type fun(at: integer): table, integer
local read_table

--- Returns the value that starts at cell `at`, and the index of the next value's cell.
---@param at integer
---@return any, integer
local function read(at, ...)
  local cell = shared.cells[at]
  local kind = cell.kind
  if kind == NIL then
    return nil, at + 1
  elseif kind == NUMBER then
    return cell.x, at + 1
  elseif kind == BOOLEAN then
    return cell.x ~= 0, at + 1
  elseif kind == VEC3 then
    return Vec3(cell.x, cell.y, cell.z), at + 1
  elseif kind == QUAT then
    return Quat(cell.x, cell.y, cell.z, cell.w), at + 1
  elseif kind == TEXT then
    return ffi.string(cell.text, cell.size), at + 1
  elseif kind == ENTITY then
    local entity = entities[cell.x]
    if not entity or entity._serial ~= cell.z or entity._generation ~= cell.y then
      entity = handle_for(cell.x, cell.y, cell.z)
    end
    return entity, at + 1
  elseif kind == LIST or kind == MAP then
    return read_table(at)
  end
  return script_objects[cell.size], at + 1
end
values.read = read

function read_table(at)
  end_trace()
  local cell = shared.cells[at]
  local is_map = cell.kind == MAP
  -- A short list that is created at its final size is allocated together with its table, which saves a cache miss on
  -- every use.
  local t = is_map and {} or new_table(cell.size, 0)
  at = at + 1
  for index = 1, cell.size do
    ---@type any, any
    local key, value = index, nil
    if is_map then
      key, at = read(at)
    end
    value, at = read(at)
    -- A key that was an entity is nil once the entity is destroyed.
    if not rawequal(key, nil) then
      t[key] = value
    end
  end
  return t, at
end

---@param t table
---@param copies table<table, table> The copies made so far, so that copying a cyclic table terminates.
---@return table
local function copy_table(t, copies)
  end_trace()
  local duplicate = {}
  copies[t] = duplicate
  for key, item in next, t do
    item = views.plain(item)
    if type(item) == "table" and getmetatable(item) == nil then
      item = copies[item] or copy_table(item, copies)
    end
    duplicate[key] = item
  end
  return duplicate
end

--- A deep copy of plain tables and views. Anything else is shared.
---@param value any
---@return any
function values.copy(value, ...)
  value = views.plain(value)
  if type(value) == "table" and getmetatable(value) == nil then
    return copy_table(value, {})
  end
  return value
end

--- The value that C++ last wrote to the cells.
---@return any
function values.result(...)
  return (read(0))
end

return values
