-- What a load, a rewind, a clone and the inspector do to the tables of Lua parts.

local errors = require("cairn.core.errors")
local value_types = require("cairn.core.value_types")
local values = require("cairn.core.values")
local lua_parts = require("cairn.world.lua_parts")
local registry = require("cairn.world.registry")

local part_state = {}

---@return fun(): cairn.LuaPartType?
local function each_lua_type()
  local id, part_type
  return function()
    repeat
      id, part_type = next(registry.by_id, id)
    until not part_type or part_type --[[@as cairn.LuaPartType]].handles
    return part_type --[[@as cairn.LuaPartType?]]
  end
end

--- Takes the parts from slot `first` to `last` out of a type's tables, and returns a function that puts them back.
---@param part_type cairn.LuaPartType
---@param first integer
---@param last integer
---@return function
local function take_out(part_type, first, last)
  local tables, taken = { part_type.owners, part_type.handles }, {}
  for _, column in pairs(part_type.columns) do
    tables[#tables + 1] = column
  end
  for slot = first, last do
    local owner = part_type.owners[slot]
    if owner then
      part_type.by_entity[owner._index], taken[slot] = nil, {}
      for index, by_slot in ipairs(tables) do
        taken[slot][index], by_slot[slot] = by_slot[slot], false
      end
    end
  end
  return function()
    for slot, row in pairs(taken) do
      part_type.by_entity[row[1]._index] = row[2]
      for index, by_slot in ipairs(tables) do
        by_slot[slot] = row[index]
      end
    end
  end
end

--- Between `begin_rewind` and `end_rewind`: for each type, what puts its local parts back.
---@type table<cairn.LuaPartType, function>
local put_back = {}

--- A rewind is about to overwrite the tables of every type, which hold its local parts too.
---@param rearranged integer[] The types whose shared parts will be other ones.
function part_state.begin_rewind(rearranged)
  for part_type in each_lua_type() do
    put_back[part_type] = part_type.lowest_slot < -1 and take_out(part_type, part_type.lowest_slot, -2) or nil
  end
  for _, id in ipairs(rearranged) do
    local part_type = registry.by_id[id] --[[@as cairn.LuaPartType]]
    for slot = 0, table.maxn(part_type.handles) do
      if part_type.handles[slot] then
        lua_parts.set_slot(part_type.handles[slot], -1)
        -- The snapshot does not have the tables of a type that was declared after it.
        local index = part_type.owners[slot]._index
        part_type.by_entity[index], part_type.shut_down[index] = nil, nil
        part_type.handles[slot], part_type.owners[slot] = false, false
      end
    end
  end
end

---@param rearranged integer[]
function part_state.end_rewind(rearranged)
  for _, id in ipairs(rearranged) do
    local part_type = registry.by_id[id] --[[@as cairn.LuaPartType]]
    part_type.reusable_handles = nil
    for slot = 0, table.maxn(part_type.handles) do
      if part_type.handles[slot] then
        lua_parts.set_slot(part_type.handles[slot], slot)
      end
    end
  end
  for part_type, restore in pairs(put_back) do
    take_out(part_type, part_type.lowest_slot, -2)
    restore()
    put_back[part_type] = nil
  end
end

--- Sets a field of loaded parts. It returns a warning if a value no longer fits.
---@param type_name string
---@param built_in boolean
---@param field_name string
---@param type_code integer
---@param entities integer[] Their indices.
---@param loaded any[] By the same index.
---@param takes_unsaved boolean
---@return string?
function part_state.load_column(type_name, built_in, field_name, type_code, entities, loaded, takes_unsaved)
  local part_type = registry.find(type_name, built_in) --[[@as cairn.LuaPartType?]]
  local field, problem
  for _, each in ipairs(part_type and part_type.fields or {}) do
    local is_wanted = each.name == field_name or (not field and each.renamed_from == field_name)
    field = (each.persistent or takes_unsaved) and is_wanted and each or field
  end
  for index, entity in ipairs(part_type and field and entities or {}) do
    ---@cast part_type -nil
    local part, value = part_type.by_entity[entity], loaded[index]
    -- A table is checked only when it is assigned, so it comes back as it was, whatever has been put in it.
    local is_as_saved = field.type_code == type_code and field.holds_table and type(value) == "table"
    if part and (is_as_saved or field.kind == "any") then
      part_type.columns[field.id][part._slot] = value
    elseif part then
      local is_set, report = xpcall(part_type.setters[field.name], errors.handler, part._slot, value)
      problem = problem or not is_set and (type(report) == "table" and report.message or report) or nil
    end
  end
  return problem
    and ("%s.%s gets its default, as the saved value does not fit it: %s"):format(type_name, field.name, problem)
end

--- A load writes methods into a class without its metatable seeing them.
function part_state.end_load()
  for part_type in each_lua_type() do
    part_type.reusable_handles = nil
    for name, member in next, part_type.class do
      if type(name) == "string" and type(member) == "function" and not errors.function_names[member] then
        lua_parts.declare_method(part_type, name, member)
      end
    end
  end
  registry.methods_changed()
end

--- For the handle of a part whose entity was cloned: the clone's.
---@param copies table<any, any>
---@param item any
---@return any
local function copy_of_part(copies, item)
  local part_type = value_types.part_type(item)
  if not part_type then
    return nil
  end
  local is_there, owner = pcall(part_type.owner, item)
  local clone = is_there and rawget(copies, owner)
  return clone and part_type.of(clone) or nil
end

--- Gives the parts of clones their own tables. Those that the originals shared among themselves, the clones share.
---@param originals any[]
---@param clones any[]
function part_state.clone_tables(originals, clones)
  local copies = setmetatable({}, { __index = copy_of_part })
  for index, original in ipairs(originals) do
    copies[original] = clones[index]
  end
  for part_type in each_lua_type() do
    for index, original in ipairs(originals) do
      local from = part_type.of(original)
      for _, field in ipairs(from and part_type.boxed or {}) do
        if field.persistent and field.holds_table then
          local column = part_type.columns[field.id]
          column[part_type.of(clones[index])._slot] = values.copy_for_clone(column[from._slot], copies)
        end
      end
    end
  end
end

---@param value any
---@return boolean
local function is_plain_table(value)
  return type(value) == "table" and getmetatable(value) == nil
end

--- Lists the writes that make `old` equal to `edited`, which is a tree.
---@param old table
---@param edited table
---@param writes { into: table, key: any, value: any }[]
local function list_writes(old, edited, writes)
  for key, item in next, old do
    if is_plain_table(item) and is_plain_table(edited[key]) then
      list_writes(item, edited[key], writes)
    elseif value_types.of(item) ~= value_types.of(edited[key]) or item ~= edited[key] then
      writes[#writes + 1] = { into = old, key = key, value = edited[key] }
    end
  end
  for key, item in next, edited do
    writes[#writes + 1] = rawequal(old[key], nil) and { into = old, key = key, value = item } or nil
  end
end

---@type any
local before_edit

--- The inspector sets a whole field. These two write its change into the tables that the field had, so that what was
--- shared still is.
---@param entity any
---@param type_name string
---@param field string
function part_state.begin_edit(entity, type_name, field)
  before_edit = entity[type_name][field]
end

---@param entity any
---@param type_name string
---@param field string
function part_state.end_edit(entity, type_name, field)
  local part, old = entity[type_name], before_edit
  before_edit = nil
  -- Where items have come or gone, the others are no longer the tables in their places.
  if is_plain_table(old) and is_plain_table(part[field]) and #old == #part[field] then
    local writes = {}
    list_writes(old, part[field], writes)
    for _, write in ipairs(writes) do
      write.into[write.key] = write.value
    end
    part[field] = old
  end
end

return part_state
