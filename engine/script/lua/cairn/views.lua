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
---@field taken table? What the source made of `data` in the last write, which may be sorted, or lack its holes.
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

--- Where an item of `old` is in `list`, which may have changed since. Nil if that cannot be told.
---@param old table
---@param index integer
---@param list table
---@return integer?
local function present_index(old, index, list)
  local matches, has_only_grown = {}, #list >= #old
  for place, item in ipairs(list) do
    matches[#matches + 1] = equal(item, old[index]) and place or nil
    has_only_grown = has_only_grown and (place > #old or equal(item, old[place]))
  end
  if #list == #old and (equal(list[index], old[index]) or #matches ~= 1 or equal(old[matches[1]], old[index])) then
    return index
  end
  return has_only_grown and index or #matches == 1 and matches[1] or nil
end

local function raise_moved()
  errors.raise("this is no longer in the field that it was read from, or no longer in its place: read it again")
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
    key = type(key) == "number" and present_index(state.outer.data, key, found) or type(key) ~= "number" and key
    path[#path + 1], found = key, found[key]
  end
  if type(found) ~= "table" then
    raise_moved()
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

--- Brings a view of a list up to date, if something else has changed the list. Gives the items that it had then.
---@param state cairn.ViewState
---@return table?
local function catch_up(state)
  local root = root_of(state)
  local present = root and select(2, locate(state, root.source.read(root.owner)))
  if not present or equal(present, state.taken or state.data) then
    return nil
  end
  local old = refreshed({}, state.data)
  refreshed(state.data, {})
  -- An item that is still there keeps its table, so that a view of it stays attached.
  for index in ipairs(old) do
    local place = present_index(old, index, present)
    if place and equal(old[index], present[place]) or place and #old == #present then
      state.data[place] = old[index]
    end
  end
  refreshed(state.data, present)
  state.taken = nil
  return old
end

--- The items in order, with no gaps.
---@param items table
---@return table
local function closed_up(items)
  local list = {}
  for index = 1, table.maxn(items) do
    list[#list + 1] = items[index]
  end
  return list
end

--- Makes one write of a view's new items.
---@param state cairn.ViewState
---@param items table
---@param has_holes boolean? Whether items have been set to nil.
local function write_items(state, items, has_holes)
  local root = root_of(state)
  local taken = root
    and write(root, state, function(present)
      refreshed(present, {})
      refreshed(present, has_holes and closed_up(items) or items)
    end)
  local in_step = taken and #taken == table.maxn(items) and taken or {}
  refreshed(state.data, {})
  for key, item in next, items do
    -- Texts stay in the game's order, though tags are sorted.
    local fresh = not (type(item) == "string" and type(in_step[key]) == "string") and in_step[key]
    state.data[key] = refreshed(own_table(state, item), fresh or plain(item))
  end
  state.taken = taken and not equal(taken, state.data) and taken or nil
end

--- Lets `change` alter a plain list of the view's items, and makes one write of all that it did.
---@param view any
---@param change fun(items: table): any
---@return any # What `change` gave.
function views.edit(view, change)
  bridge.end_trace()
  local state = getfenv(view)
  catch_up(state)
  local items = views.items(view)
  local result = change(items)
  write_items(state, items)
  return result
end

---@param view any
---@param index integer
---@param value any
local function set_item(view, index, value)
  local state = getfenv(view)
  local old = catch_up(state)
  if old then
    local place = index == #old + 1 and #state.data + 1 or present_index(old, index, state.data)
    if not place then
      return raise_moved()
    end
    index = place
  end
  local items = views.items(view)
  items[index] = value
  write_items(state, items, type(value) == "nil" or #closed_up(state.data) < table.maxn(state.data))
end

function metatable.__newindex(view, key, value, ...)
  bridge.end_trace()
  local state = getfenv(view)
  local root = root_of(state)
  if not root then
    state.data[key] = plain(value)
  elseif type(key) == "number" and type(state.data[1]) ~= "number" then
    set_item(view, key, value)
  else
    -- Named fields, and the numbers of a colour or a pair, have fixed places.
    local taken = write(root, state, function(present)
      present[key] = value
    end)
    state.data[key] = refreshed(own_table(state, value), taken[key])
  end
end

--- Makes a getter give views where it would give tables. With no setter, a write into one is an error.
---@param name string For that error.
---@param get fun(owner: any): any
---@param set function? Takes the owner and the value.
---@return function getter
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
