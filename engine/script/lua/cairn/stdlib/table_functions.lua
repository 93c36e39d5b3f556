-- Replacements for Lua's table functions that also accept views (world/views.lua), so that games can treat a view as a
-- table.
--
-- Each takes `...`, so that it is compiled only inlined into its caller, where the test for a view costs nothing.

local errors = require("cairn.core.errors")
local roots = require("cairn.state.roots")
local views = require("cairn.world.views")

local type, getmetatable, rawget, rawset, unpack = type, getmetatable, rawget, rawset, unpack
local concat, insert, move, remove, sort = table.concat, table.insert, table.move, table.remove, table.sort
local next_item = ipairs {}

--- The functions that are globals, and those that are in `table`.
local base, library = {}, {}

--- Raises an error unless the value, which is not a plain table, is a view.
---@param name string
---@param value any
local function expect_view(name, value)
  if type(value) ~= "userdata" then
    errors.expected(name, "a table", value)
  end
end

--- The table itself, or a plain list of a view's items.
---@param name string
---@param t any
---@return table
local function readable(name, t, ...)
  if type(t) == "table" then
    return t
  end
  expect_view(name, t)
  return (views.items(t))
end

---@param name string
---@param view any
---@param change function Takes the table and the other arguments.
---@param ... any
---@return any
local function edit(name, view, change, ...)
  expect_view(name, view)
  local arguments, count = { ... }, select("#", ...)
  return (views.edit(view, function(items)
    return (change(items, unpack(arguments, 1, count)))
  end))
end

---@param view any
---@param index integer
---@return integer?, any
local function next_in_view(view, index)
  local item = view[index + 1]
  if type(item) == "nil" then
    return nil
  end
  return index + 1, item
end

roots.name(next_item, "ipairs of a table")
roots.name(next_in_view, "ipairs of a view")

---@param value any
---@return string
function base.type(value, ...)
  local kind = type(value)
  return kind == "userdata" and "table" or kind
end

---@param t any
---@return function, any, integer
function base.ipairs(t, ...)
  if type(t) == "table" then
    return next_item, t, 0
  end
  expect_view("ipairs", t)
  return next_in_view, t, 0
end

---@param value any
---@return any
function base.getmetatable(value, ...)
  if type(value) == "userdata" then
    return nil
  end
  return (getmetatable(value))
end

---@param t any
---@param key any
---@return any
function base.rawget(t, key, ...)
  if type(t) == "userdata" then
    return t[key]
  end
  return (rawget(t, key))
end

---@param t any
---@param key any
---@param value any
---@return any
function base.rawset(t, key, value, ...)
  if type(t) == "userdata" then
    t[key] = value
    return t
  end
  return (rawset(t, key, value))
end

---@param t any
---@param first integer?
---@param last integer?
---@return any ...
function base.unpack(t, first, last, ...)
  return unpack(readable("unpack", t), first, last)
end
library.unpack = base.unpack

---@param t any
---@param ... any
function library.insert(t, ...)
  if type(t) == "table" then
    insert(t, ...)
  else
    edit("table.insert", t, insert, ...)
  end
end

---@param t any
---@param index integer?
---@return any
function library.remove(t, index, ...)
  if type(t) == "table" then
    return (remove(t, index))
  end
  return (edit("table.remove", t, remove, index))
end

---@param t any
---@param less function?
function library.sort(t, less, ...)
  if type(t) == "table" then
    sort(t, less)
  else
    edit("table.sort", t, sort, less)
  end
end

---@param from any
---@param first integer
---@param last integer
---@param destination integer
---@param to any
---@return any
function library.move(from, first, last, destination, to, ...)
  to = to or from
  if type(to) == "table" then
    return (move(readable("table.move", from), first, last, destination, to))
  end
  edit("table.move", to, function(items)
    move(rawequal(from, to) and items or readable("table.move", from), first, last, destination, items)
  end)
  return to
end

---@param t any
---@param separator string?
---@param first integer?
---@param last integer?
---@return string
function library.concat(t, separator, first, last, ...)
  return (concat(readable("table.concat", t), separator, first, last))
end

for _, name in ipairs { "foreachi", "getn", "maxn" } do
  local read = table[name]
  library[name] = function(t, ...)
    return (read(readable("table." .. name, t), ...))
  end
end

return { base = base, library = library }
