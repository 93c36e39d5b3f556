-- The shape of the island, from its plan, and the terrain that shows it.

local noise = require("land.noise")
local plan = require("land.plan")

local ground = {}

local ramp, smooth = noise.ramp, noise.smooth
--- In metres.
local SIDE, CELL = 128, 0.5

--- How far a point is inside the nearest of some discs with noisy edges. Negative is outside.
---@param discs number[][]
---@param x number
---@param z number
---@return number
local function depth_in(discs, x, z)
  local depth = -math.huge
  for _, disc in ipairs(discs) do
    depth = math.max(depth, disc[3] - math.sqrt((x - disc[1]) ^ 2 + (z - disc[2]) ^ 2))
  end
  return depth + 1.3 * smooth(x / 7, z / 7) + 0.45 * smooth(x / 2.1, z / 2.1)
end

--- How far a point is from a line on the map, and how high the line is there.
---@param line vec3[]
---@param x number
---@param z number
---@return number distance
---@return number height
local function beside(line, x, z)
  local least, height = math.huge, 0
  for index = 2, #line do
    local from, to = line[index - 1], line[index]
    local east, south = to.x - from.x, to.z - from.z
    local share = math.min(1, math.max(0, ((x - from.x) * east + (z - from.z) * south) / (east ^ 2 + south ^ 2)))
    local distance = math.sqrt((from.x + east * share - x) ^ 2 + (from.z + south * share - z) ^ 2)
    if distance < least then
      least, height = distance, from.y + (to.y - from.y) * share
    end
  end
  return least, height
end

---@param x number
---@param z number
---@return number
function ground.height(x, z)
  local inland = depth_in(plan.shore, x, z)
  local height = plan.meadow_height * (2 * ramp(-9, 9, inland) - 1) - 22 * ramp(4, 26, -inland)
  for _, cliff in ipairs(plan.cliffs) do
    local depth = depth_in(cliff.discs, x, z)
    height = math.max(height, -1.2 - 22 * ramp(1, 20, -depth))
    height = height + (cliff.height - height) * ramp(-1.3, 0.5, depth)
  end
  height = height + 0.16 * smooth(x / 5 + 9, z / 5)
  for _, pass in pairs(plan.passes) do
    local distance, level = beside(pass, x, z)
    height = height + (level - height) * ramp(2.9, 1.5, distance)
  end
  return height
end

--- The point on the ground directly below or above `place`.
---@param place vec3
---@return vec3
function ground.at(place)
  return vec3(place.x, ground.height(place.x, place.z), place.z)
end

---@param x number
---@param z number
---@return number
function ground.distance_to_trail(x, z)
  local least = math.huge
  for _, trail in ipairs(plan.trails) do
    least = math.min(least, (beside(trail, x, z)))
  end
  return least
end

--- A splat map: red for the trails, and green for patches of lusher grass.
---@return string
local function paint()
  local pixels, count = {}, SIDE / CELL
  for index = 0, count * count - 1 do
    local x, z = (index % count + 0.5) * CELL - SIDE / 2, (math.floor(index / count) + 0.5) * CELL - SIDE / 2
    local worn = ramp(1.3, 0.5, ground.distance_to_trail(x, z) + 0.3 * smooth(x / 1.5, z / 1.5))
    local lush = ramp(-0.2, 0.5, smooth(x / 6, z / 6 + 40) + 0.4 * smooth(x / 2, z / 2))
    pixels[index + 1] = string.char(math.floor(255 * worn), math.floor(255 * lush), 0, 255)
  end
  return cairn.texture.new { width = count, height = count, bytes = table.concat(pixels) }
end

--- The fields of its Terrain.
---@param scatter Scatter.Fields[]
---@return Terrain.Fields
function ground.terrain(scatter)
  local samples = SIDE / CELL + 1
  return {
    heightmap = cairn.heightmap.from_function({ width = samples, height = samples, cell_size = CELL }, ground.height),
    splat_map = paint(),
    sea_level = 0,
    sea_color = { 0.006, 0.055, 0.1 },
    friction = 0.9,
    pixel_error = 6,
    layers = {
      { color = "#8aa548", variation = 0.25 },
      { color = "#5f8c3e", splat = "green", variation = 0.3 },
      { color = "#c2a26e", splat = "red", variation = 0.25 },
      { color = "#ead7a4", heights = { -100, 1.05 }, height_blend = 0.3, variation = 0.12 },
      { color = "#3fb0a8", heights = { -100, -0.25 }, height_blend = 0.5, variation = 0.2 },
      { color = "#958b83", slopes_degrees = { 42, 90 }, variation = 0.3 },
    },
    scatter = scatter,
  }
end

return ground
