-- Handles to parts that C++ declared, such as `crate.Body`.

local ffi = require("ffi")
local bridge = require("cairn.bridge")
local errors = require("cairn.errors")
local kinds = require("cairn.kinds")
local native = require("cairn.native")
local ordered = require("cairn.ordered")
local registry = require("cairn.registry")
local values = require("cairn.values")

local type, shared, push, result = type, bridge.shared, values.push, values.result
local get_field, set_field, has_part = shared.get_field, shared.set_field, shared.has_part

local native_parts = {}

--- A field is read as a copy, so `model.material.color = red` would be lost. This makes each table of named fields
--- in the copy pass its writes on to the part.
---@param copy any
---@param edit fun(change: fun(current: table)) Applies a change to this table in the part's current value.
---@return any
local function write_through(copy, edit)
  if type(copy) ~= "table" then
    return copy
  end
  for key, inner in next, copy do
    if type(inner) == "table" then
      copy[key] = write_through(inner, function(change)
        edit(function(current)
          change(current[key])
        end)
      end)
    end
  end
  if type((next(copy))) ~= "string" then
    return copy
  end
  local view = setmetatable({}, {
    __index = copy,
    __newindex = function(_, key, value)
      edit(function(current)
        if type(current) ~= "table" then
          errors.raise("the field that this table was read from has changed its shape since")
        end
        current[key] = value
      end)
      copy[key] = value
    end,
  })
  ordered.contents[view] = copy
  return view
end

---@param type_id integer
---@param field integer
---@param part any
---@return any
local function read(type_id, field, part, ...)
  if get_field(shared, type_id, field, part._index, part._generation) == 0 then
    errors.throw(result())
  end
  return (result())
end

---@param type_id integer
---@param field integer
---@param part any
---@param value any
local function write(type_id, field, part, value, ...)
  push(value)
  if set_field(shared, type_id, field, part._index, part._generation) == 0 then
    errors.throw(result())
  end
end

---@param type_id integer
---@param field integer
---@param part any
---@param copy table
---@return table
local function view_of(type_id, field, part, copy)
  bridge.end_trace()
  return write_through(copy, function(change)
    local current = read(type_id, field, part)
    change(current)
    write(type_id, field, part, current)
  end)
end

---@param listed { id: integer, name: string, built_in: boolean, fields: string[], methods: cairn.FunctionRow[] }
function native_parts.add(listed)
  local id, name = listed.id, listed.name
  local Handle = ffi.typeof("struct { const uint32_t _index, _generation; }")

  local fields, class, getters, setters = {}, {}, {}, {}
  for place, field in ipairs(listed.fields) do
    fields[field] = place - 1
  end
  for _, row in ipairs(listed.methods) do
    local home = row.form == "call" and class or row.form == "getter" and getters or setters
    home[row.name] = native.bind(row, Handle, "entity." .. name)
  end

  ---@param part any
  ---@return any
  local function owner(part)
    local entity = native.runtime.entity_at(part._index, part._generation)
    if not entity then
      errors.raise("this %s is gone: its entity was destroyed", name)
    end
    return entity
  end

  ffi.metatype(Handle, {
    __index = function(self, key, ...)
      local field = fields[key]
      if field then
        local value = read(id, field, self)
        if type(value) == "table" then
          return (view_of(id, field, self, value))
        end
        return value
      elseif key == "entity" then
        return (owner(self))
      elseif getters[key] then
        return (getters[key](self))
      elseif not class[key] then
        native.raise_unknown(name .. " has no field or method '%s'", key, fields, class, getters)
      end
      return class[key]
    end,
    __newindex = function(self, key, value, ...)
      if fields[key] then
        write(id, fields[key], self, value)
      elseif setters[key] then
        setters[key](self, value)
      else
        native.raise_unknown(name .. " has no field '%s' to set", key, fields, setters)
      end
    end,
    __tostring = function(self)
      local entity = native.runtime.entity_at(self._index, self._generation)
      return entity and name .. " of " .. tostring(entity) or name .. " (gone)"
    end,
  })

  --- By entity index, so that a part has one handle and can be a key.
  ---@type table<integer, any>
  local handles = {}

  ---@type cairn.PartType
  local part_type = {
    id = id,
    name = name,
    built_in = listed.built_in,
    class = class,
    ended = {},
    owner = owner,
    of = function(entity)
      local index, generation = entity._index, entity._generation
      if has_part(shared, id, index) == 0 then
        return nil
      end
      local handle = handles[index]
      if not handle or handle._generation ~= generation then
        handle = Handle(index, generation)
        handles[index] = handle
      end
      return handle
    end,
  }
  kinds.add_part_type(Handle, part_type)
  registry.add(part_type)
end

return native_parts
