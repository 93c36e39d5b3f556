-- Views: the tables that a game reads from a built-in part, an entity or a material. A view shows the value as it was
-- when it was read, and passes each write on to where it came from.
--
-- A view is a userdata, because a table cannot both catch writes to the items that it has and answer `#`. Games have no
-- other userdata, and table_functions.lua makes a view a table to them.

local bridge = require("cairn.bridge")
local errors = require("cairn.errors")

local type, next, rawequal, getfenv, setfenv = type, next, rawequal, debug.getfenv, debug.setfenv

local views = {}

--- Where a view's value comes from.
---@class cairn.ViewSource
---@field read fun(owner: any): any
---@field write fun(owner: any, value: table)

--- The state of a view, which is its environment.
---@class cairn.ViewState
---@field data table Plain tables all the way down.
---@field inner table<table, userdata>? The views of the tables in `data`.
---@field outer cairn.ViewState? Nil for the whole value, which has the next two instead.
---@field source cairn.ViewSource?
---@field owner any

local prototype = newproxy(true)
local metatable = getmetatable(prototype)

---@param state cairn.ViewState
---@return userdata
local function new_view(state)
  return (setfenv(newproxy(prototype), state))
end

---@param data table A copy of what `source.read(owner)` gives.
---@param source cairn.ViewSource
---@param owner any
---@return userdata
function views.new(data, source, owner, ...)
  return (new_view { data = data, source = source, owner = owner })
end

--- The plain table behind a view, for reading. Any other value is itself.
---@param value any
---@return any
local function plain(value, ...)
  return type(value) == "userdata" and getfenv(value).data or value
end
views.plain = plain

---@param first any
---@param second any
---@return boolean
local function equal(first, second)
  if type(first) ~= "table" or type(second) ~= "table" then
    return first == second
  end
  for key, item in next, first do
    if not equal(item, second[key]) then
      return false
    end
  end
  for key in next, second do
    if rawequal(first[key], nil) then
      return false
    end
  end
  return true
end

--- Makes `data` equal to `fresh`. Its inner tables stay the same tables, so that views of them stay attached.
---@param data any
---@param fresh any
---@return any
local function refreshed(data, fresh)
  if type(data) ~= "table" or type(fresh) ~= "table" then
    return fresh
  end
  for key in next, data do
    if rawequal(fresh[key], nil) then
      data[key] = nil
    end
  end
  for key, item in next, fresh do
    data[key] = refreshed(data[key], item)
  end
  return data
end

---@param state cairn.ViewState
---@return any key Nil once it has been taken out of the table around it.
local function key_in_outer(state)
  for key, item in next, state.outer.data do
    if rawequal(item, state.data) then
      return key
    end
  end
end

--- The view of the whole value, or nil if this table is no longer in it.
---@param state cairn.ViewState
---@return cairn.ViewState?
local function root_of(state)
  if not state.outer then
    return state
  end
  return not rawequal(key_in_outer(state), nil) and root_of(state.outer) or nil
end

--- Where an item now is in a list that may have been reordered since it was read.
---@param state cairn.ViewState
---@param index integer Where it was.
---@param list table
---@return integer?
local function present_index(state, index, list)
  if equal(list[index], state.data) then
    return index
  end
  for other, item in ipairs(list) do
    if equal(item, state.data) and not equal(item, state.outer.data[other]) then
      return other
    end
  end
  return #list == #state.outer.data and index or nil
end

--- The keys that lead to a view's table in the whole value as it is now, and that table.
---@param state cairn.ViewState
---@param whole any
---@return any[], table
local function locate(state, whole)
  local path, found = {}, whole
  if state.outer then
    path, found = locate(state.outer, whole)
    local key = key_in_outer(state)
    key = type(key) == "number" and present_index(state, key, found) or type(key) ~= "number" and key
    path[#path + 1], found = key, found[key]
  end
  if type(found) ~= "table" then
    errors.raise("this table is no longer in the field that it was read from: read it again")
  end
  return path, found
end

--- Lets `change` alter a view's table in the present value, and writes that back. Gives the table as it was taken.
---@param root cairn.ViewState
---@param state cairn.ViewState
---@param change fun(present: table)
---@return table
local function write(root, state, change)
  local whole = root.source.read(root.owner)
  local path, present = locate(state, whole)
  change(present)
  root.source.write(root.owner, whole)
  local taken = root.source.read(root.owner)
  for _, key in ipairs(path) do
    taken = type(taken) == "table" and taken[key]
  end
  -- A table that holds only defaults may read back in a shorter form.
  return type(taken) == "table" and taken or present
end

--- The table in `state.data` that `value` is a view of, if it is one.
---@param state cairn.ViewState
---@param value any
---@return table?
local function own_table(state, value)
  return type(value) == "userdata" and getfenv(value).outer == state and plain(value) or nil
end

function metatable.__index(view, key, ...)
  local state = getfenv(view)
  local item = state.data[key]
  if type(item) ~= "table" then
    return item
  end
  state.inner = state.inner or {}
  state.inner[item] = state.inner[item] or new_view { data = item, outer = state }
  return state.inner[item]
end

function metatable.__newindex(view, key, value, ...)
  bridge.end_trace()
  local state = getfenv(view)
  local root = root_of(state)
  if not root then
    state.data[key] = plain(value)
    return
  end
  local taken = write(root, state, function(present)
    present[key] = value
  end)[key]
  -- Tags are sorted, so another may have taken this place.
  local is_text = type(value) == "string" and type(taken) == "string"
  state.data[key] = is_text and value or refreshed(own_table(state, value), taken)
end

function metatable.__len(view, ...)
  return #plain(view)
end

function metatable.__tostring()
  return "table"
end

--- A plain list of a view's items. Those that are tables are views.
---@param view any
---@return table
function views.items(view)
  bridge.end_trace()
  local items = {}
  for key in next, plain(view) do
    items[key] = view[key]
  end
  return items
end

--- Lets `change` alter a plain list of the view's items, and makes one write of all that it did.
---@param view any
---@param change fun(items: table): any
---@return any # What `change` gave.
function views.edit(view, change)
  bridge.end_trace()
  local state = getfenv(view)
  local root = root_of(state)
  if root then
    refreshed(state.data, (select(2, locate(state, root.source.read(root.owner)))))
  end
  local items = views.items(view)
  local result = change(items)
  local taken = root
    and write(root, state, function(present)
      refreshed(present, {})
      refreshed(present, items)
    end)
  refreshed(state.data, {})
  for key, item in next, taken or items do
    state.data[key] = refreshed(own_table(state, items[key]), plain(item))
  end
  return result
end

--- Makes a getter give views where it would give tables. With no setter, a write into one is an error.
---@param name string For that error.
---@param get fun(owner: any): any
---@param set fun(owner: any, value: any)?
---@return fun(owner: any): any
function views.getter(name, get, set)
  local source = {
    read = get,
    write = set or function()
      errors.raise("%s is read-only; cairn.copy gives a table of your own to change", name)
    end,
  }
  return function(owner, ...)
    local value = get(owner)
    if type(value) == "table" then
      return (views.new(value, source, owner))
    end
    return value
  end
end

return views
