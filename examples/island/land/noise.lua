-- Noise functions that depend only on their arguments, so that the island is the same for every `--seed`.

local noise = {}

--- From 0 to 1.
---@param first number
---@param second number
---@return number
function noise.dice(first, second)
  return math.sin(first * 127.1 + second * 311.7) * 43758.5453 % 1
end

--- GLSL's smoothstep.
---@param low number
---@param high number
---@param value number
---@return number
function noise.ramp(low, high, value)
  local share = math.min(1, math.max(0, (value - low) / (high - low)))
  return share * share * (3 - 2 * share)
end

--- From -1 to 1, with a bump in about every unit square.
---@param x number
---@param z number
---@return number
function noise.smooth(x, z)
  local dice, column, row = noise.dice, math.floor(x), math.floor(z)
  local across, down = noise.ramp(0, 1, x - column), noise.ramp(0, 1, z - row)
  local near = dice(column, row) * (1 - across) + dice(column + 1, row) * across
  local far = dice(column, row + 1) * (1 - across) + dice(column + 1, row + 1) * across
  return 2 * (near * (1 - down) + far * down) - 1
end

return noise
