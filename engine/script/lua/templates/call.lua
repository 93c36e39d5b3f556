-- A call of one C++ function. Loaded anew for each, so that all but the arguments are constants in a trace.

---@type cairn.FunctionRow, any, function, fun(value: any), fun(succeeded: integer): any
local row, shared, reenter, push, finish = ...
local id, arity, runs_parts, call = row.id, row.arity, row.runs_parts, shared.call

assert(arity <= 8, "a function for scripts takes at most eight parameters")

--- Pushes the first `count` of four values. A loop here would keep the caller's loop from being compiled as one.
---@param count integer
---@param a any
---@param b any
---@param c any
---@param d any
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

return function(index, generation, a, b, c, d, e, f, g, h)
  push_four(arity, a, b, c, d)
  if arity > 4 then
    push_four(arity - 4, e, f, g, h)
  end
  if runs_parts then
    return (finish(reenter(id, index, generation)))
  end
  return (finish(call(shared, id, index, generation)))
end
