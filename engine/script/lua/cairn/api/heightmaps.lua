-- `cairn.heightmap.from_function`, which is in Lua so that the game's function is compiled into its loop.

local ffi = require("ffi")
local errors = require("cairn.core.errors")
local value_types = require("cairn.core.value_types")

local MAX_SIDE = 8193

local heightmaps = {}

---@param size table
---@param name string
---@return integer
local function checked_side(size, name)
  local side = size[name]
  if type(side) ~= "number" or side % 1 ~= 0 or side < 2 or side > MAX_SIDE then
    errors.raise("size.%s: expected a whole number from 2 to %d, got %s", name, MAX_SIDE, tostring(side))
  end
  return side
end

---@param new fun(data: table): string `cairn.heightmap.new`.
---@return function
function heightmaps.make_from_function(new)
  return function(size, height_at)
    if type(size) ~= "table" or type(height_at) ~= "function" then
      errors.raise(
        "expected a table and a function, got %s and %s",
        value_types.describe(size),
        value_types.describe(height_at)
      )
    end
    local width, height, cell = checked_side(size, "width"), checked_side(size, "height"), size.cell_size or 1
    if type(cell) ~= "number" then
      errors.raise("size.cell_size: expected a number, got %s", value_types.describe(cell))
    end
    local samples = ffi.new("float[?]", width * height) --[[@as any]]
    for row = 0, height - 1 do
      local z = (row - (height - 1) / 2) * cell
      for column = 0, width - 1 do
        local x = (column - (width - 1) / 2) * cell
        local sample = height_at(x, z)
        if type(sample) ~= "number" then
          errors.raise("the function gave %s at x = %g, z = %g, and not a height", value_types.describe(sample), x, z)
        elseif not (math.abs(sample) <= 1e6) then
          errors.raise("the function gave %g at x = %g, z = %g, and a height is within 1000 km of 0", sample, x, z)
        end
        samples[row * width + column] = sample
      end
    end
    local data = { bytes = ffi.string(samples, 4 * width * height) }
    for name, value in pairs(size) do
      data[name] = value
    end
    return (new(data))
  end
end

return heightmaps
