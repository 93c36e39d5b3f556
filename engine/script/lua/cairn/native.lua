-- Makes Lua functions of the rows in C++'s function tables.

local bridge = require("cairn.bridge")
local errors = require("cairn.errors")
local values = require("cairn.values")

local shared, push, result = bridge.shared, values.push, values.result

---@class cairn.FunctionRow
---@field id integer
---@field name string
---@field form "call"|"getter"|"setter"
---@field arity integer
---@field runs_parts boolean

local native = {}

--- The functions named `runtime.*`, without the prefix. Filled in when the runtime starts.
---@type table<string, function>
native.runtime = {}

--- The outcome of a call into C++: its result, or its error raised at the game's line.
---@param succeeded integer
---@return any
local function finish(succeeded)
  if succeeded == 0 then
    errors.throw(result())
  end
  return (result())
end
native.finish = finish

--- A function of an entity's index and generation and then the row's own parameters, of which there may be eight.
---@param row cairn.FunctionRow
---@return fun(index: integer, generation: integer, ...): any
function native.bind(row)
  return bridge.load("templates/call")(row, shared, bridge.reenter, push, finish)
end

--- Raises "there is no ..." with the nearest of the keys of some tables.
---@param pattern string Takes the unknown name.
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
