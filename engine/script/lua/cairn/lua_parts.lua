-- `cairn.part` and `cairn.field`: part types that a script declares.

local ffi = require("ffi")
local bridge = require("cairn.bridge")
local errors = require("cairn.errors")
local kinds = require("cairn.kinds")
local native = require("cairn.native")
local ordered = require("cairn.ordered")
local pool = require("cairn.pool")
local registry = require("cairn.registry")
local values = require("cairn.values")
local views = require("cairn.views")

local runtime = native.runtime

---@class cairn.FieldLayout
---@field id integer
---@field name string
---@field renamed_from string
---@field kind string
---@field offset integer Where it starts in a row of doubles; negative if Lua keeps it, in a column.
---@field min number
---@field max number
---@field choices string[]
---@field lasting boolean
---@field initial any

---@class cairn.LuaPartType: cairn.PartType
---@field shared any Its struct BridgeParts.
---@field new_handle fun(): any
---@field handles table<integer, any> By slot.
---@field owners table<integer, any> By slot.
---@field by_entity table<integer, any> Handles by entity index.
---@field declaration { fields: table, options: table } As C++ takes it.
---@field fields cairn.FieldLayout[]
---@field getters table<string, fun(slot: integer): any> By field.
---@field setters table<string, fun(slot: integer, value: any)>
---@field boxed cairn.FieldLayout[] Those with a column.
---@field columns table<integer, table> By field, then slot.
---@field parked table<any, any>? While a save is loaded: the handles that parts had, by entity.
---@field loops table<string, function> By callback.

local lua_parts = {}

--- The tables that `cairn.field` has marked as declarations.
---@type table<table, boolean>
local declarations = setmetatable({}, { __mode = "k" })

---@param declaration table
---@return table
function lua_parts.field(declaration)
  if type(declaration) ~= "table" then
    errors.expected("cairn.field", 'a table such as { type = "entity" }', declaration)
  end
  declarations[declaration] = true
  return declaration
end

---@param part_type cairn.LuaPartType
---@param field cairn.FieldLayout
---@return fun(slot: integer, value: any)
local function checked_setter(part_type, field)
  local column = part_type.columns[field.id]
  return function(slot, value)
    local checked = runtime.set_field(part_type.owners[slot], part_type.id, field.id, value)
    if not column then
      return
    end
    bridge.end_trace()
    -- A list or map stays the table that was assigned, as it would in a plain Lua table.
    if field.kind ~= "color" and type(checked) == "table" and type(value) == "table" then
      for key, item in next, checked do
        if type(item) ~= "table" or type(value[key]) ~= "table" then
          value[key] = item
        end
      end
      checked = value
    end
    column[slot] = checked
  end
end

--- A frame reads a copy of a table. A write into that of a built-in part is refused, as one to the whole field is.
---@param part_type cairn.LuaPartType
---@param field cairn.FieldLayout
---@return fun(slot: integer): any
local function frame_getter(part_type, field)
  local column = part_type.columns[field.id]
  local function copy(slot, ...)
    return (values.copy(column[slot]))
  end
  return part_type.built_in and views.getter(field.name, copy, checked_setter(part_type, field)) or copy
end

--- Makes the class tell C++ of each method that is added to it.
---@param part_type cairn.LuaPartType
---@param getters table<string, function>
local function watch_methods(part_type, getters)
  setmetatable(part_type.class, {
    -- Replacing this table would silently stop every later callback.
    __metatable = "a part type",
    __newindex = function(class, key, value)
      if getters[key] or key == "entity" then
        errors.raise("%s already has a field '%s', so a method cannot have that name", part_type.name, key)
      end
      if type(key) == "string" and type(value) == "function" then
        local defined = debug.getinfo(value, "S")
        runtime.declare_method(part_type.id, key, defined.source:sub(2) .. ":" .. defined.linedefined)
        errors.function_names[value] = part_type.name .. ":" .. key
        registry.methods_changed()
      end
      rawset(class, key, value)
    end,
  })
end

---@param fields table?
---@param options table?
---@return { fields: table, options: table }
local function read_declaration(fields, options)
  if fields ~= nil and kinds.of(fields) ~= "table" then
    errors.expected("cairn.part", "a table of fields after the name", fields)
  end
  local declared = {}
  for key, value in ordered.pairs(fields or {}) do
    declared[key] = declarations[value] and value or { default = value }
  end
  return { fields = declared, options = options or {} }
end

--- Makes the accessors and the empty columns of a layout, in place of any before.
---@param part_type cairn.LuaPartType
---@param layout { width: integer, fields: cairn.FieldLayout[] }
local function bind_fields(part_type, layout)
  local getters, setters = part_type.getters, part_type.setters
  for _, field in ipairs(part_type.fields) do
    getters[field.name], setters[field.name] = nil, nil
  end
  part_type.fields, part_type.boxed, part_type.columns = layout.fields, {}, {}
  for _, field in ipairs(layout.fields) do
    if field.offset < 0 or field.kind == "entity" then
      part_type.boxed[#part_type.boxed + 1] = field
      part_type.columns[field.id] = {}
    end
    local column, set_checked = part_type.columns[field.id], checked_setter(part_type, field)
    getters[field.name], setters[field.name] = bridge.load("templates/field")(
      field,
      part_type.shared,
      layout.width,
      column,
      set_checked,
      frame_getter(part_type, field)
    )
  end
end

---@param name string
---@param fields table?
---@param options table?
---@param built_in boolean
---@return cairn.LuaPartType
function lua_parts.declare(name, fields, options, built_in)
  if type(name) ~= "string" then
    errors.expected("cairn.part", "the part's name", name)
  end
  local declaration = read_declaration(fields, options)
  local layout = runtime.declare_part(name, declaration.fields, declaration.options, built_in)

  local class, getters, setters, owners, by_entity = {}, {}, {}, {}, {}
  local Handle = bridge.load("templates/handle")(name, class, getters, setters, owners)
  ---@type cairn.LuaPartType
  local part_type = {
    id = layout.id,
    name = name,
    built_in = built_in,
    class = class,
    shared = bridge.shared.parts(bridge.shared, layout.id),
    new_handle = pool(Handle),
    ended = {},
    handles = {},
    owners = owners,
    by_entity = by_entity,
    declaration = declaration,
    fields = {},
    getters = getters,
    setters = setters,
    boxed = {},
    columns = {},
    loops = {},
    of = function(entity)
      return by_entity[entity._index]
    end,
    owner = function(part)
      return part.entity
    end,
  }
  bind_fields(part_type, layout)
  kinds.add_part_type(Handle, part_type)
  watch_methods(part_type, getters)
  registry.add(part_type)
  return part_type
end

--- Every part's values, by slot and then by field. Each is in a table, since an entity may be nil.
---@param part_type cairn.LuaPartType
---@return table<integer, table<string, { value: any }>>
local function read_values(part_type)
  local all = {}
  for slot, handle in pairs(part_type.handles) do
    all[slot] = handle and {} or nil
    for name, get in pairs(handle and part_type.getters or {}) do
      all[slot][name] = { value = get(slot) }
    end
  end
  return all
end

--- A value that no longer fits its field gives way to the default.
---@param part_type cairn.LuaPartType
---@param declaration { fields: table, options: table }
---@param old table<integer, table<string, { value: any }>>
local function migrate(part_type, declaration, old)
  local layout = runtime.declare_part(part_type.name, declaration.fields, declaration.options, false, part_type.id)
  part_type.declaration = declaration
  bind_fields(part_type, layout)
  for slot, handle in pairs(part_type.handles) do
    for _, field in ipairs(handle and part_type.fields or {}) do
      if part_type.columns[field.id] then
        part_type.columns[field.id][slot] = values.copy(field.initial)
      end
      local kept = old[slot] and (old[slot][field.name] or old[slot][field.renamed_from])
      if kept then
        pcall(part_type.setters[field.name], slot, kept.value)
      end
    end
  end
end

--- Gives a part type other fields, and drops the methods that `file` gave it, which is about to give them again.
---@param part_type cairn.LuaPartType
---@param fields table?
---@param options table?
---@param file string
---@return function undo
function lua_parts.redeclare(part_type, fields, options, file)
  local class, declaration, old, members = part_type.class, part_type.declaration, read_values(part_type), {}
  migrate(part_type, read_declaration(fields, options), old)
  for key, member in next, class do
    members[key] = member
    if type(member) == "function" and debug.getinfo(member, "S").source == "@" .. file then
      class[key] = nil
    end
  end
  registry.methods_changed()
  return function()
    migrate(part_type, declaration, old)
    for key in next, class do
      class[key] = nil
    end
    for key, member in next, members do
      rawset(class, key, member)
    end
    registry.methods_changed()
  end
end

local SlotPointer = ffi.typeof("int32_t*")

--- To a game, a handle's slot is constant.
---@param handle any
---@param slot integer
local function set_slot(handle, slot)
  ffi.cast(SlotPointer, handle)[0] = slot
end

---@param part_type cairn.LuaPartType
---@param slot integer
---@param entity any
function lua_parts.construct(part_type, slot, entity)
  local handle = part_type.parked and part_type.parked[entity] or part_type.new_handle()
  set_slot(handle, slot)
  part_type.handles[slot], part_type.owners[slot], part_type.by_entity[entity._index] = handle, entity, handle
  for _, field in ipairs(part_type.boxed) do
    part_type.columns[field.id][slot] = values.copy(field.initial)
  end
end

---@param part_type cairn.LuaPartType
---@param slot integer
---@param may_return boolean Then a handle that a script has kept leads to the part that takes its place.
function lua_parts.destruct(part_type, slot, may_return)
  if may_return then
    part_type.parked = part_type.parked or {}
    part_type.parked[part_type.owners[slot]] = part_type.handles[slot]
  end
  set_slot(part_type.handles[slot], -1)
  local index = part_type.owners[slot]._index
  part_type.by_entity[index], part_type.ended[index] = nil, nil
  -- False, not nil, keeps these tables arrays.
  part_type.handles[slot], part_type.owners[slot] = false, false
  for _, field in ipairs(part_type.boxed) do
    part_type.columns[field.id][slot] = false
  end
end

---@param part_type cairn.LuaPartType
---@param slot integer
---@param method string
---@param ... any
function lua_parts.call(part_type, slot, method, ...)
  if method == "shutdown" then
    part_type.ended[part_type.owners[slot]._index] = true
  end
  local callback = part_type.class[method]
  errors.callback = callback
  if callback then
    callback(part_type.handles[slot], ...)
  end
end

---@param part_type cairn.LuaPartType
---@param callback_name string
---@param count integer
---@param dt number
function lua_parts.run(part_type, callback_name, count, dt)
  local loop = part_type.loops[callback_name]
  if not loop then
    loop = bridge.load("templates/phase")(part_type.shared, part_type.handles)
    part_type.loops[callback_name] = loop
  end
  local callback = part_type.class[callback_name]
  errors.callback = callback
  if callback then
    loop(callback, count, dt)
  end
end

return lua_parts
