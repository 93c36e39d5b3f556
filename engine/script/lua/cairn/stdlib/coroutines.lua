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

---@param body function
---@return function
function coroutines.wrap(body)
  local thread = coroutine.create(body)
  return function(...)
    return coroutines.unwrap(thread, coroutines.resume(thread, ...))
  end
end

return coroutines
