-- `cairn.part` and `cairn.field`: part types that a script declares.

local ffi = require("ffi")
local bridge = require("cairn.core.bridge")
local errors = require("cairn.core.errors")
local make_handle_pool = require("cairn.core.handle_pool")
local native = require("cairn.core.native")
local value_types = require("cairn.core.value_types")
local values = require("cairn.core.values")
local roots = require("cairn.state.roots")
local ordered = require("cairn.stdlib.ordered")
local inert = require("cairn.world.inert")
local registry = require("cairn.world.registry")
local views = require("cairn.world.views")

local runtime = native.runtime

---@class cairn.FieldLayout
---@field id integer
---@field name string
---@field renamed_from string
---@field kind string
---@field offset integer Its offset in a row of doubles; negative if it is boxed, that is, stored in a Lua column.
---@field min number
---@field max number
---@field choices string[]
---@field persistent boolean
---@field type_code integer
---@field holds_table boolean Whether its value may be a table.
---@field initial any

---@class cairn.LuaPartType: cairn.PartType
---@field shared any Its struct BridgeParts.
---@field new_handle fun(): any
---@field handles table<integer, any> By slot.
---@field owners table<integer, any> By slot.
---@field by_entity table<integer, any> Handles by entity index.
---@field declaration { fields: table, options: table } In the form that `runtime.declare_part` takes.
---@field fields cairn.FieldLayout[]
---@field getters table<string, fun(slot: integer): any> By field.
---@field setters table<string, fun(slot: integer, value: any)>
---@field boxed cairn.FieldLayout[] The fields that have a column.
---@field columns table<integer, table> By field, then slot.
---@field takes_data table<integer, boolean> By field: whether it may hold a table of `cairn.data` as it is.
---@field lowest_slot integer Of a local part that there has been, or -1.
---@field reusable_handles table<any, any>? While a save is loading: the handles of the old parts, by entity.
---@field loops table<string, function> By callback.

local lua_parts = {}

--- The kinds of field that may hold tables of `cairn.data` as they are.
local DATA_KINDS = { any = true, table = true, list = true }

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
    if part_type.takes_data[field.id] and views.data_numbers[value] then
      checked = value
    end
    -- A list or map stays the table that was assigned, as it would in a plain Lua table.
    if field.kind ~= "color" and type(checked) == "table" and type(value) == "table" then
      for key, item in next, checked do
        local is_row = part_type.takes_data[field.id] and views.data_numbers[value[key]]
        if type(item) ~= "table" or not (is_row or type(value[key]) == "table") then
          value[key] = item
        end
      end
      checked = value
    end
    column[slot] = checked
  end
end

--- The getter for `frame_update`, which reads a copy of a table. For a built-in part, a write into that copy is an
--- error, like an assignment to the field.
---@param part_type cairn.LuaPartType
---@param field cairn.FieldLayout
---@return fun(slot: integer): any
local function frame_getter(part_type, field)
  local column = part_type.columns[field.id]
  local function copy(slot, ...)
    return (values.copy_field(column[slot]))
  end
  return part_type.built_in and views.wrap_getter(field.name, copy, checked_setter(part_type, field)) or copy
end

---@param part_type cairn.LuaPartType
---@param name string
---@param method function
function lua_parts.declare_method(part_type, name, method)
  local defined = debug.getinfo(method, "S")
  runtime.declare_method(part_type.id, name, defined.source:sub(2) .. ":" .. defined.linedefined)
  errors.function_names[method] = part_type.name .. ":" .. name
  registry.methods_changed()
end

--- Makes the class report each method that is added to it to C++.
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
        lua_parts.declare_method(part_type, key, value)
      end
      rawset(class, key, value)
    end,
  })
end

---@param fields table?
---@param options table?
---@return { fields: table, options: table }
local function read_declaration(fields, options)
  if fields ~= nil and value_types.of(fields) ~= "table" then
    errors.expected("cairn.part", "a table of fields after the name", fields)
  end
  local declared = {}
  for key, value in ordered.pairs(fields or {}) do
    declared[key] = declarations[value] and value or { default = value }
  end
  return { fields = declared, options = options or {} }
end

--- Creates the accessors and the empty columns of a layout, replacing any earlier ones.
---@param part_type cairn.LuaPartType
---@param layout { width: integer, fields: cairn.FieldLayout[] }
local function bind_fields(part_type, layout)
  local getters, setters = part_type.getters, part_type.setters
  for _, field in ipairs(part_type.fields) do
    getters[field.name], setters[field.name] = nil, nil
  end
  part_type.fields, part_type.boxed, part_type.columns = layout.fields, {}, {}
  part_type.takes_data = {}
  ---@type cairn.RootColumn[]
  local root_columns = {}
  for _, field in ipairs(layout.fields) do
    if field.offset < 0 or field.kind == "entity" then
      part_type.boxed[#part_type.boxed + 1] = field
      part_type.columns[field.id] = {}
      part_type.takes_data[field.id] = not part_type.built_in and DATA_KINDS[field.kind] == true
      root_columns[#root_columns + 1] = {
        field = field.name,
        type_code = field.type_code,
        is_saved = field.persistent,
        is_in_row = field.offset >= 0,
        values = part_type.columns[field.id],
      }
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
  roots.part_types[part_type.id] = {
    name = part_type.name,
    built_in = part_type.built_in,
    handles = part_type.handles,
    owners = part_type.owners,
    by_entity = part_type.by_entity,
    columns = root_columns,
  }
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
  local part_type
  part_type = {
    id = layout.id,
    name = name,
    built_in = built_in,
    class = class,
    shared = bridge.shared.parts(bridge.shared, layout.id),
    new_handle = make_handle_pool(Handle),
    shut_down = {},
    handles = {},
    owners = owners,
    by_entity = by_entity,
    declaration = declaration,
    fields = {},
    getters = getters,
    setters = setters,
    boxed = {},
    columns = {},
    takes_data = {},
    loops = {},
    lowest_slot = -1,
    of = function(entity)
      return by_entity[entity._index]
    end,
    owner = function(part)
      return part.entity
    end,
    locate = function(part, owner)
      owner = owner or part._slot < -1 and owners[part._slot]
      return owner and owner._index or nil, owner and owner._generation or nil
    end,
    gone = function()
      return (Handle(-1))
    end,
    field_names = function()
      local names = {}
      for index, field in ipairs(part_type.fields) do
        names[index] = field.name
      end
      return names
    end,
  }
  bind_fields(part_type, layout)
  value_types.add_part_type(Handle, part_type)
  watch_methods(part_type, getters)
  if not built_in then
    roots.add_variables(class, "part " .. name)
  end
  registry.add(part_type)
  return part_type
end

--- Every part's values, by slot and then by field. Each is wrapped in a table, because an entity field may be nil.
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

--- Redeclares the type and restores the old values. A value that is invalid for its new field becomes the default.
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
      local previous = old[slot] and (old[slot][field.name] or old[slot][field.renamed_from])
      if previous then
        pcall(part_type.setters[field.name], slot, previous.value)
      end
    end
  end
end

--- Replaces a part type's fields, and removes the methods that `file` defined, because it will define them again.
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

--- Writes through a cast, because the slot is declared const so that games cannot change it.
---@param handle any
---@param slot integer
local function set_slot(handle, slot)
  ffi.cast(SlotPointer, handle)[0] = slot
end
lua_parts.set_slot = set_slot

---@param part_type cairn.LuaPartType
---@param slot integer
---@param entity any
function lua_parts.construct(part_type, slot, entity)
  local handle = part_type.reusable_handles and part_type.reusable_handles[entity] or part_type.new_handle()
  set_slot(handle, slot)
  part_type.lowest_slot = math.min(part_type.lowest_slot, slot)
  part_type.handles[slot], part_type.owners[slot], part_type.by_entity[entity._index] = handle, entity, handle
  for _, field in ipairs(part_type.boxed) do
    part_type.columns[field.id][slot] = values.copy(field.initial)
  end
end

---@param part_type cairn.LuaPartType
---@param slot integer
---@param is_loading boolean If so, the handle is reused for the loaded part, so that scripts' references stay valid.
function lua_parts.destruct(part_type, slot, is_loading)
  if is_loading then
    part_type.reusable_handles = part_type.reusable_handles or {}
    part_type.reusable_handles[part_type.owners[slot]] = part_type.handles[slot]
  end
  set_slot(part_type.handles[slot], -1)
  inert.removed_parts[part_type.handles[slot]] = slot < -1 or nil
  local index = part_type.owners[slot]._index
  part_type.by_entity[index], part_type.shut_down[index] = nil, nil
  -- Storing false instead of nil leaves the entries in these tables' array parts.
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
    part_type.shut_down[part_type.owners[slot]._index] = true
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
