-- Allocates handles in batches. Allocated one by one, they would be scattered among a spawn's garbage, and an update
-- loop would spend most of its time on cache misses.

local bridge = require("cairn.core.bridge")

local end_trace = bridge.end_trace

--- Returns a function that returns a new, zeroed handle on each call.
---@param ctype ffi.ctype*
---@return fun(): any
return function(ctype)
  local batch, size, used = {}, 0, 0

  local function refill()
    end_trace()
    size, used = math.min(2 * size + 4, 4096), 0
    for index = 1, size do
      batch[index] = ctype()
    end
  end

  return function()
    if used == size then
      refill()
    end
    used = used + 1
    return batch[used]
  end
end
