-- `cairn.curve` and `cairn.spline`.

local errors = require("cairn.core.errors")
local value_types = require("cairn.core.value_types")
local vec3 = require("cairn.math.vec3")
local roots = require("cairn.state.roots")

local floor = math.floor

local curves = {}

--- The last index from 1 to `count` whose key is at most `x`, or 1.
---@param count integer
---@param x number
---@param list any
---@param field any? Where an item has its key. If nil, it is the key.
---@return integer
local function search(count, x, list, field)
  local low, high = 1, count
  while low < high do
    local middle = floor((low + high + 1) / 2)
    if (field and list[middle][field] or list[middle]) <= x then
      low = middle
    else
      high = middle - 1
    end
  end
  return low
end

--- The slope at a key that keeps a curve from overshooting (Fritsch and Butland, 1984). It is level at its ends.
---@param keys number[][]
---@param index integer
---@return number
local function slope_at(keys, index)
  local before, key, after = keys[index - 1], keys[index], keys[index + 1]
  if not before or not after then
    return 0
  end
  local left, right = (key[2] - before[2]) / (key[1] - before[1]), (after[2] - key[2]) / (after[1] - key[1])
  return left * right > 0 and left * right < math.huge and 2 * left * right / (left + right) or 0
end

---@param keys number[][]
---@param x number
---@param smooth boolean?
---@return number
function curves.curve(keys, x, smooth)
  if value_types.of(keys) ~= "table" or type(x) ~= "number" then
    errors.raise(
      "expected a list of keys and a number, got %s and %s",
      value_types.describe(keys),
      value_types.describe(x)
    )
  elseif #keys == 0 then
    errors.raise("a curve needs at least one key")
  end
  for index = 1, #keys do
    local key = keys[index]
    if value_types.of(key) ~= "table" or type(key[1]) ~= "number" or type(key[2]) ~= "number" then
      errors.raise("keys[%d]: expected { x, y }, got %s", index, value_types.describe(key))
    elseif key[1] ~= key[1] or key[2] ~= key[2] then
      errors.raise("keys[%d]: it has a NaN", index)
    elseif index > 1 and key[1] < keys[index - 1][1] then
      errors.raise("keys[%d]: its x is less than the one before", index)
    end
  end
  local index = search(#keys, x, keys, 1)
  local from, to = keys[index], keys[index + 1]
  if not to or x <= from[1] then
    return from[2]
  end
  local width, rise = to[1] - from[1], to[2] - from[2]
  local t = (x - from[1]) / width
  if not smooth then
    return from[2] + rise * t
  end
  local bend = (1 - t) * slope_at(keys, index) - t * slope_at(keys, index + 1)
  return from[2] + rise * t * t * (3 - 2 * t) + width * t * (1 - t) * bend
end

local MAX_POINTS = 100000
--- A spline's length is measured at so many places between two points.
local STEPS = 16

---@class cairn.Spline
---@field length number
---@field closed boolean
---@field _points vec3[] With the first again at the end if it is closed.
---@field _tangents vec3[]
---@field _distances number[] From its start to each step.
local Spline = {}
Spline.__index = Spline

--- The position and the derivative, at a number of steps from the start.
---@param spline cairn.Spline
---@param steps number
---@param index integer? The point that the stretch starts at. Two stretches meet with different derivatives.
---@return vec3, vec3
local function evaluate(spline, steps, index)
  index = index or math.min(floor(steps / STEPS), #spline._points - 2) + 1
  local t, from = steps / STEPS - index + 1, spline._points[index]
  local span = spline._points[index + 1] - from
  local first, second = spline._tangents[index] * span:length(), spline._tangents[index + 1] * span:length()
  local square, cube = span * 3 - first * 2 - second, first + second - span * 2
  return from + (first + (square + cube * t) * t) * t, first + (square * 2 + cube * (3 * t)) * t
end

---@param distance number
---@return vec3, vec3
function Spline:at(distance)
  if type(distance) ~= "number" or not (math.abs(distance) < math.huge) then
    errors.expected("a spline's at", "a distance", distance)
  end
  local distances = self._distances
  distance = self.closed and distance % self.length or math.max(0, math.min(distance, self.length))
  local step = search(#distances - 1, distance, distances)
  local position, derivative =
    evaluate(self, step - 1 + (distance - distances[step]) / (distances[step + 1] - distances[step]))
  return position, derivative:normalized()
end

---@param point vec3
---@return number
function Spline:nearest(point)
  if value_types.of(point) ~= "vec3" or not (point:length() < math.huge) then
    errors.expected("a spline's nearest", "a vec3", point)
  end
  local distances, points = self._distances, self._points
  local best, least, bound = 0, math.huge, math.huge
  for index = 1, #points do
    bound = math.min(bound, point:distance(points[index]))
  end
  for index = 1, #points - 1 do
    local first, from = (index - 1) * STEPS + 1, points[index]
    -- No place on a stretch is further from its start than the stretch is long.
    local may_be_nearer = point:distance(from) - 1.01 * (distances[first + STEPS] - distances[first]) <= bound
    for step = first, may_be_nearer and first + STEPS - 1 or 0 do
      local span = evaluate(self, step) - from
      local along = math.max(0, math.min((point - from):dot(span) / math.max(span:length_squared(), 1e-300), 1))
      local gap = point:distance(from + span * along)
      if gap < least then
        best, least = distances[step] + (distances[step + 1] - distances[step]) * along, gap
      end
      from = from + span
    end
  end
  return best
end

roots.name_table(Spline, "Spline")

--- Without any point that repeats the one before.
---@param given any
---@return vec3[]
local function distinct_points(given)
  local points = {}
  for index = 1, value_types.of(given) == "table" and #given or 0 do
    local point = given[index] ---@type any
    if value_types.of(point) == "table" then
      local x, y, z = point.x or point[1], point.y or point[2], point.z or point[3]
      point = type(x) == "number" and type(y) == "number" and type(z) == "number" and vec3(x, y, z)
    end
    if value_types.of(point) ~= "vec3" or not (point:length() < 1e15) then
      errors.raise("points[%d]: expected a position, got %s", index, value_types.describe(given[index]))
    elseif #points == 0 or point:distance(points[#points]) > 1e-9 then
      points[#points + 1] = point
    end
  end
  return points
end

---@param given vec3[]
---@param closed boolean?
---@return cairn.Spline
function curves.spline(given, closed)
  local points = distinct_points(given)
  if #points < 2 then
    errors.raise("a spline needs a list of at least two different points")
  elseif #points > MAX_POINTS then
    errors.raise("a spline has %d points, and the limit is %d", #points, MAX_POINTS)
  elseif closed and points[1]:distance(points[#points]) > 1e-9 then
    points[#points + 1] = points[1]
  end
  local tangents = {}
  for index, point in ipairs(points) do
    local before, after = points[index - 1] or closed and points[#points - 1], points[index + 1] or closed and points[2]
    local arriving, leaving = before and (point - before):normalized(), after and (after - point):normalized()
    tangents[index] = ((arriving or leaving) + (leaving or arriving)):normalized()
  end
  local spline = { closed = closed or false, length = 0, _points = points, _tangents = tangents, _distances = { 0 } }
  for step = 1, STEPS * (#points - 1) do
    -- Simpson's rule.
    local speeds = 0
    for node, weight in ipairs { 1, 4, 1 } do
      speeds = speeds + weight * select(2, evaluate(spline, step - 1.5 + node / 2, math.ceil(step / STEPS))):length()
    end
    spline.length = spline.length + speeds / (6 * STEPS)
    spline._distances[step + 1] = spline.length
  end
  return (setmetatable(spline, Spline))
end

return curves
