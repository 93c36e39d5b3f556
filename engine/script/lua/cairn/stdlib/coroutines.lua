-- Resumes coroutines with a limit on nesting. Each level uses C stack, and LuaJIT does not check for its overflow.

local errors = require("cairn.core.errors")

local coroutines = {}

local MAX_DEPTH = 100
local depth = 0

---@param ... any
---@return any ...
local function leave(...)
  depth = depth - 1
  return ...
end

---@param thread thread
---@param ... any
---@return boolean, any ...
function coroutines.resume(thread, ...)
  if type(thread) ~= "thread" then
    errors.expected("coroutine.resume", "a coroutine", thread)
  elseif depth >= MAX_DEPTH then
    errors.raise("coroutines are nested %d deep: does one start another of itself before it waits?", depth)
  end
  depth = depth + 1
  return leave(coroutine.resume(thread, ...))
end

--- Returns a coroutine's results, or raises its error again with the coroutine's own traceback.
---@param thread thread
---@param succeeded boolean
---@param ... any
---@return any ...
function coroutines.unwrap(thread, succeeded, ...)
  if succeeded then
    return ...
  elseif type((...)) ~= "string" then
    error((...), 0)
  end
  errors.throw(errors.make_report(..., thread))
end

--- src/heap/image.hpp knows the upvalue by its name.
---@param saved_state thread
---@return function
function coroutines.wrap_thread(saved_state)
  return function(...)
    return coroutines.unwrap(saved_state, coroutines.resume(saved_state, ...))
  end
end

---@param body function
---@return function
function coroutines.wrap(body)
  return (coroutines.wrap_thread(coroutine.create(body)))
end

return coroutines
