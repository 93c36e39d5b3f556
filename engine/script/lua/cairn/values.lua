-- Carries values to and from C++: pushed on its stack one way, read from its cells the other.

local ffi = require("ffi")
local new_table = require("table.new")
local bridge = require("cairn.bridge")
local kinds = require("cairn.kinds")
local ordered = require("cairn.ordered")
local pool = require("cairn.pool")
local views = require("cairn.views")

local type, next, rawequal, getmetatable, istype = type, next, rawequal, getmetatable, ffi.istype
local shared, Vec3, Quat, Entity = bridge.shared, bridge.Vec3, bridge.Quat, bridge.Entity
local push_plain, push_text, push_table = shared.push_plain, shared.push_text, shared.push_table
local end_trace = bridge.end_trace

---@type any
local C = ffi.C
local NIL, BOOLEAN, NUMBER, TEXT = C.cell_nil, C.cell_boolean, C.cell_number, C.cell_text
local VEC3, QUAT, ENTITY, LIST, MAP = C.cell_vec3, C.cell_quat, C.cell_entity, C.cell_list, C.cell_map

local DEEPEST = 200

local values = {}

--- The one handle of each entity, by its index, so that entities can be compared and used as keys.
---@type table<integer, any>
local entities = {}

local new_entity = pool(Entity)
local BlankEntity = ffi.typeof("struct { uint32_t index, generation; double serial; }*")

--- What is not data, such as a function, waits here while C++ holds its number.
---@type any[]
local foreign = {}

--- The tables that are being pushed, to notice one that contains itself.
---@type table<table, boolean>
local open = {}

--- For when a callback starts: by then C++ has handed back all that it means to keep.
function values.forget_foreign()
  if #foreign > 0 then
    foreign = {}
  end
end

---@param value any
---@param description string
local function push_foreign(value, description)
  foreign[#foreign + 1] = value
  shared.push_foreign(shared, #foreign, description)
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
    push_foreign(value, kinds.describe(value))
  end
end
values.push = push

function push_contents(t, depth)
  end_trace()
  if getmetatable(t) ~= nil then
    return push_foreign(t, "a table with a metatable")
  elseif open[t] or depth > DEEPEST then
    return push_foreign(t, "a table that contains itself or is nested too deep")
  end
  local count, last = 0, 0
  for key in next, t do
    if not ordered.has_order(key) then
      return push_foreign(t, "a table with " .. kinds.describe(key) .. " as a key")
    end
    count = count + 1
    last = math.max(last, type(key) == "number" and key >= 1 and key % 1 == 0 and key or math.huge)
  end

  open[t] = true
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
  open[t] = nil
  push_table(shared, last == count and LIST or MAP, count)
end

--- Once the world may go back in time: the handles that newer entities have taken the index of, by serial.
---@type table<integer, any>?
local displaced

--- While a save is loaded: the serials of the entities that it names and that are gone.
---@type table<string, integer>
local gone_serials = {}

function values.remember_handles()
  displaced = displaced or setmetatable({}, { __mode = "v" })
end

---@param gone number[][]? The serial, index and generation of each.
function values.expect_gone(gone)
  gone_serials = {}
  for _, numbers in ipairs(gone or {}) do
    gone_serials[numbers[2] .. ":" .. numbers[3]] = numbers[1]
  end
end

---@param index integer
---@param generation integer
---@param serial integer Zero for one that is gone.
---@return any
local function handle_for(index, generation, serial, ...)
  local is_gone, before = serial == 0, entities[index]
  if is_gone then
    end_trace()
    serial = gone_serials[index .. ":" .. generation] or 0
  end
  if displaced and before then
    displaced[before._serial] = before
  end
  local entity = displaced and displaced[serial]
  if serial ~= 0 and not (entity and entity._index == index and entity._generation == generation) then
    entity = new_entity()
    local blank = ffi.cast(BlankEntity, entity) --[[@as any]]
    blank.index, blank.generation, blank.serial = index, generation, serial
  end
  if not is_gone then
    entities[index] = entity
  elseif displaced then
    displaced[serial] = entity
  end
  return entity
end

---@type fun(at: integer): table, integer
local read_table

--- The value that starts at cell `at`, and where the next one does.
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
  return foreign[cell.size], at + 1
end
values.read = read

function read_table(at)
  end_trace()
  local cell = shared.cells[at]
  local is_map = cell.kind == MAP
  -- Made at its size, a short list lies in one piece with its table, which saves a cache miss on every use.
  local t = is_map and {} or new_table(cell.size, 0)
  at = at + 1
  for index = 1, cell.size do
    ---@type any, any
    local key, value = index, nil
    if is_map then
      key, at = read(at)
    end
    value, at = read(at)
    -- A key that was an entity is nil once the entity is gone.
    if not rawequal(key, nil) then
      t[key] = value
    end
  end
  return t, at
end

---@param t table
---@param copies table<table, table> Those made so far, so that a table which contains itself ends.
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

--- What C++ last left in the cells.
---@return any
function values.result(...)
  return (read(0))
end

return values
