-- Resuming with a limit on nesting. Each level takes C stack, and LuaJIT would run out of it without a word.

local errors = require("cairn.errors")

local coroutines = {}

local DEEPEST = 100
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
  elseif depth >= DEEPEST then
    errors.raise("coroutines are nested %d deep: does one start another of itself before it waits?", depth)
  end
  depth = depth + 1
  return leave(coroutine.resume(thread, ...))
end

--- What a coroutine gave back, or its error, raised again with its own traceback.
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
  errors.throw(errors.explain(..., thread))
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
