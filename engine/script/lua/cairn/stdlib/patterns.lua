-- `string.gmatch`, written in Lua so that the place that an iterator has reached is saved and rewound.

local find, sub, select = string.find, string.sub, select

local patterns = {}

---@class cairn.MatchState
---@field text string
---@field pattern string
---@field position integer

---@param state cairn.MatchState
---@param first integer?
---@param last integer
---@param ... any The captures.
---@return any ...
local function advance(state, first, last, ...)
  if not first then
    return
  end
  state.position = last >= first and last + 1 or first + 1
  if select("#", ...) == 0 then
    return (sub(state.text, first, last))
  end
  return ...
end

--- src/heap/image.hpp knows the upvalue by its name.
---@param saved_state cairn.MatchState
---@return function
function patterns.resume_gmatch(saved_state)
  return function(...)
    if saved_state.position <= #saved_state.text + 1 then
      return advance(saved_state, find(saved_state.text, saved_state.pattern, saved_state.position))
    end
  end
end

---@param text string
---@param pattern string
---@return function
function patterns.gmatch(text, pattern)
  -- This checks the arguments. To it a caret is a plain character, which to `find` would be an anchor.
  local _ = string.gmatch(text, pattern)
  pattern = sub(pattern, 1, 1) == "^" and "%" .. pattern or pattern
  return (patterns.resume_gmatch { text = tostring(text), pattern = tostring(pattern), position = 1 })
end

return patterns
