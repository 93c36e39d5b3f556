-- Passes values to C++ by pushing them on its stack, and from C++ by reading the bridge's cells.

local ffi = require("ffi")
local new_table = require("table.new")
local bridge = require("cairn.core.bridge")
local make_handle_pool = require("cairn.core.handle_pool")
local links = require("cairn.core.links")
local native = require("cairn.core.native")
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
--- How many tables a push takes to be a tree before it looks at how they are linked.
local TABLES_ON_TRUST = 256
--- `set_field` in the world module knows its first words.
local LINKED_TABLE = "a table that is linked from several places, or is nested over 200 deep"

local values = {}

--- The one handle of each entity, by its index, so that entities can be compared and used as keys.
---@type table<integer, any>
local entities = {}

local new_entity = make_handle_pool(Entity)
local WritableEntity = ffi.typeof("struct { int32_t index; uint32_t generation; double serial; }*")

--- Values that are not data, such as functions, are stored here while C++ holds their index.
---@type any[]
local script_objects = {}

--- The tables that are being pushed, to detect one that contains itself.
---@type table<table, boolean>
local pushing = {}

--- The state of the push that is under way.
local walk = {
  root = {},
  --- How many more tables may be pushed before their links are examined.
  tables_left = 0,
  --- The tables that are pushed as script objects. With `expands_once`, each is first pushed as data.
  ---@type table<table, boolean>
  linked = {},
  expands_once = false,
}
local NONE = walk.linked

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

---@type fun(t: table, depth: integer): boolean?
local push_contents

--- Returns true, having pushed nothing, if it met tables that are linked in a way that data cannot be.
---@param value any
---@param depth integer?
---@return boolean?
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
  elseif kind == "userdata" and views.data_numbers[value] then
    if push_contents(views.plain(value), depth or 0) then
      return true
    end
    shared.mark_data(shared, views.data_numbers[value])
  elseif kind == "table" or kind == "userdata" then
    return push_contents(views.plain(value), depth or 0)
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

--- The same for a value that is only looked at, which should show what linked tables hold.
---@param value any
function values.push_for_display(value)
  walk.expands_once = true
  push(value)
  walk.expands_once = false
end

---@param t table
local function push_root(t)
  walk.root, walk.tables_left = t, TABLES_ON_TRUST
  if push_contents(t, 1) then
    walk.linked, walk.tables_left = links.find_linked(t), math.huge
    push_contents(t, 1)
  end
  walk.root, walk.linked = NONE, NONE
end

---@param t table
---@param count integer
---@param is_list boolean
---@param depth integer
---@return boolean?
local function push_entries(t, count, is_list, depth)
  local pushed = 0
  for key, value in (is_list and ipairs or ordered.pairs)(t) do
    if not is_list then
      push(key)
      pushed = pushed + 1
    end
    if push(value, depth + 1) then
      shared.drop(shared, pushed)
      return true
    end
    pushed = pushed + 1
  end
  push_table(shared, is_list and LIST or MAP, count)
end

function push_contents(t, depth)
  end_trace()
  if depth == 0 then
    return push_root(t)
  elseif getmetatable(t) ~= nil then
    return push_script_object(t, "a table with a metatable")
  elseif depth > MAX_DEPTH or (walk.linked[t] and depth > 1 and (pushing[t] ~= nil or not walk.expands_once)) then
    return push_script_object(t, LINKED_TABLE)
  end
  walk.tables_left = walk.tables_left - 1
  if (pushing[t] and walk.linked == NONE) or (walk.tables_left == 0 and next(links.find_linked(walk.root))) then
    return true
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
  local is_linked = push_entries(t, count, last == count, depth)
  -- A linked table stays marked, so that it is expanded only once.
  pushing[t] = walk.linked[t] and depth > 1 or nil
  if depth == 1 and walk.linked ~= NONE then
    pushing = {}
  end
  return is_linked
end

--- Whether an entity whose index is reused may come back, as it may after the first snapshot or load.
values.retains_displaced_handles = false

--- The handles whose index a newer entity has reused, by `displaced_key`.
---@type table<number, any>
local displaced_handles = setmetatable({}, { __mode = "v" })

--- While a save of format 1 or 2 is loading: the serials of the destroyed entities that it refers to.
---@type table<string, integer>
local destroyed_serials = {}

---@param destroyed number[][]? The serial, index and generation of each.
function values.set_destroyed_serials(destroyed)
  destroyed_serials = {}
  for _, numbers in ipairs(destroyed or {}) do
    destroyed_serials[numbers[2] .. ":" .. numbers[3]] = numbers[1]
  end
end

--- After a rewind, one serial may be given to another index.
---@param index integer
---@param serial integer
---@return number
local function displaced_key(index, serial)
  return index * 2 ^ 32 + serial
end

---@param index integer
---@param generation integer
---@param serial integer
---@return any
local function new_handle(index, generation, serial)
  local entity = new_entity()
  local writable = ffi.cast(WritableEntity, entity) --[[@as any]]
  writable.index, writable.generation, writable.serial = index, generation, serial
  return entity
end

--- The one handle of an entity that has been destroyed.
---@param index integer
---@param generation integer
---@param serial integer
---@return any
local function destroyed_handle(index, generation, serial)
  local key, latest = displaced_key(index, serial), entities[index]
  local entity = latest and latest._serial == serial and latest or displaced_handles[key]
  if not entity or entity._index ~= index or entity._generation ~= generation then
    entity = new_handle(index, generation, serial)
    displaced_handles[key] = entity
  end
  return entity
end

---@param index integer
---@param generation integer
---@param serial integer Zero for a destroyed entity.
---@return any
local function handle_for(index, generation, serial, ...)
  if serial == 0 then
    end_trace()
    serial = destroyed_serials[index .. ":" .. generation]
    return serial and destroyed_handle(index, generation, serial)
  end
  local before, entity = entities[index], nil
  if values.retains_displaced_handles and index >= 0 then
    if before then
      displaced_handles[displaced_key(index, before._serial)] = before
    end
    entity = displaced_handles[displaced_key(index, serial)]
  end
  if not entity or entity._index ~= index or entity._generation ~= generation then
    entity = new_handle(index, generation, serial)
  end
  entities[index] = entity
  return entity
end

--- The handle of a shared entity that a save names, which is untrusted.
---@param index integer
---@param generation integer
---@param serial integer
---@return any
function values.saved_entity(index, generation, serial)
  assert(native.runtime.is_possible_handle(index, generation) and serial >= 1)
  return native.runtime.entity_at(index, generation) or destroyed_handle(index, generation, serial)
end

--- A handle that stands for a local entity which this process does not have.
---@param serial integer
---@return any
function values.gone_entity(serial)
  assert(serial >= 1)
  return (destroyed_handle(0, 0, serial))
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

--- Whether a table that came from `cairn.data` is read as that, and not as a copy.
local reads_data_views = false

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
  return reads_data_views and views.data_views[cell.x] or t, at
end

--- A deep copy of plain tables and views, in which tables are shared as they were. Anything else is shared with it.
---@param value any
---@return any
function values.copy(value, ...)
  value = views.plain(value)
  if type(value) == "table" and getmetatable(value) == nil then
    return (links.copy(value, {}))
  end
  return value
end

--- The same for a field's value, which shares the tables of `cairn.data`, since they are read-only.
---@param value any
---@return any
function values.copy_field(value, ...)
  if type(value) ~= "table" or getmetatable(value) ~= nil then
    return value
  end
  return (links.copy(value, {}, nil, true))
end

--- The same for a clone, in whose lists a destroyed entity would be a hole.
---@param value any
---@param copies table The entities' clones, and the tables that have been copied so far.
---@return any
function values.copy_for_clone(value, copies)
  return links.copy({ value }, copies, function(item)
    return istype(Entity, item) and shared.generations[item._index] ~= item._generation
  end, true)[1]
end

--- The value that C++ last wrote to the cells.
---@return any
function values.result(...)
  return (read(0))
end

--- The same, to be stored in a field. Linked tables come back as they were pushed, so they are copied now.
---@param takes_data boolean Whether the field may hold a table of `cairn.data`.
---@return any
function values.owned_result(takes_data)
  reads_data_views = takes_data
  local value = read(0)
  reads_data_views = false
  if #script_objects > 0 then
    return (values.copy_field(value))
  end
  return value
end

return values
