-- Creates Lua functions from the rows of the C++ function tables.

local bridge = require("cairn.core.bridge")
local errors = require("cairn.core.errors")
local roots = require("cairn.state.roots")
local views = require("cairn.world.views")

---@class cairn.FunctionRow
---@field id integer
---@field name string
---@field form "call"|"getter"|"setter"
---@field arity integer
---@field runs_parts boolean
---@field returns_table boolean

local native = {}

--- The functions named `runtime.*`, without the prefix. Filled in when the runtime starts.
---@type table<string, function>
native.runtime = {}

--- A Lua function that calls the row's, with up to eight parameters. With a `Receiver`, it is a method of that type.
---@param row cairn.FunctionRow
---@param Receiver ffi.ctype*?
---@param receiver_name string? For messages.
---@return function
function native.bind(row, Receiver, receiver_name)
  return bridge.load("templates/call")(row, Receiver, receiver_name)
end

--- Adds a type's methods, getters and setters to the table for each form, by name.
---@param rows cairn.FunctionRow[]
---@param Receiver ffi.ctype*
---@param receiver_name string
---@param by_form table<"call"|"getter"|"setter", table<string, function>>
function native.bind_members(rows, Receiver, receiver_name, by_form)
  for _, row in ipairs(rows) do
    by_form[row.form][row.name] = native.bind(row, Receiver, receiver_name)
  end
  local getters, setters = by_form.getter, by_form.setter
  for _, row in ipairs(rows) do
    if row.form == "getter" and row.returns_table then
      local name, source = receiver_name .. "." .. row.name, nil
      getters[row.name], source = views.wrap_getter(name, getters[row.name], setters[row.name])
      roots.name(source, "view of " .. name)
    end
  end
end

--- Raises an error about an unknown name, and suggests the nearest key of the given tables.
---@param pattern string A format string for the unknown name.
---@param unknown any
---@param ... table
function native.raise_unknown(pattern, unknown, ...)
  local valid = {}
  for _, names in ipairs { ... } do
    for name in pairs(names) do
      valid[#valid + 1] = type(name) == "string" and name or nil
    end
  end
  local name = (type(unknown) == "string" or type(unknown) == "number") and tostring(unknown) or type(unknown)
  errors.raise("%s%s", pattern:format(name), native.runtime.suggest(name, valid))
end

return native
