-- The binding of one C++ function. This file is loaded once per function, so that everything except the arguments is a
-- constant in a trace.

local ffi = require("ffi")
local bridge = require("cairn.core.bridge")
local errors = require("cairn.core.errors")
local values = require("cairn.core.values")

---@type cairn.FunctionRow, ffi.ctype*?, string?
local row, Receiver, receiver_name = ...

local istype, push, read = ffi.istype, values.push, values.read
local shared, call_reentrant, call = bridge.shared, bridge.call_reentrant, bridge.shared.call
local id, arity, runs_parts = row.id, row.arity, row.runs_parts

assert(arity <= 8, "a function for scripts takes at most eight parameters")

--- Pushes the first `count` of four values. A loop here would prevent the caller's loop from compiling to one trace.
local function push_four(count, a, b, c, d)
  if count >= 1 then
    push(a)
  end
  if count >= 2 then
    push(b)
  end
  if count >= 3 then
    push(c)
  end
  if count >= 4 then
    push(d)
  end
end

local function invoke(index, generation, a, b, c, d, e, f, g, h)
  push_four(arity, a, b, c, d)
  if arity > 4 then
    push_four(arity - 4, e, f, g, h)
  end
  if (runs_parts and call_reentrant(id, index, generation) or call(shared, id, index, generation)) == 0 then
    errors.throw((read(0)))
  end
  return (read(0))
end

if not Receiver then
  return function(a, b, c, d, e, f, g, h)
    return (invoke(0, 0, a, b, c, d, e, f, g, h))
  end
end

return function(self, a, b, c, d, e, f, g, h)
  if not istype(Receiver, self) then
    errors.raise("%s is a method: call it with a colon, as in %s:%s(...)", row.name, receiver_name, row.name)
  end
  return (invoke(self._index, self._generation, a, b, c, d, e, f, g, h))
end
