-- Makes handles in batches. Made one by one they would lie scattered among a spawn's garbage, and an update loop would
-- spend most of its time waiting for memory.

local bridge = require("cairn.bridge")

local end_trace = bridge.end_trace

--- A function that gives a new, zeroed handle each time.
---@param ctype ffi.ctype*
---@return fun(): any
return function(ctype)
  local batch, size, taken = {}, 0, 0

  local function refill()
    end_trace()
    size, taken = math.min(2 * size + 4, 4096), 0
    for place = 1, size do
      batch[place] = ctype()
    end
  end

  return function()
    if taken == size then
      refill()
    end
    taken = taken + 1
    return batch[taken]
  end
end
