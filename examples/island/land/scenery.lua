-- The static scenery, which stays the same from one game to the next.

local effects = require("effects")
local ground = require("land.ground")
local nature = require("land.nature")
local noise = require("land.noise")
local plan = require("land.plan")
local works = require("land.works")

local dice = noise.dice

--- The clearings, where no trees are placed.
local CLEARINGS = { plan.beacon, plan.campfire, plan.hut, plan.start, plan.crew, unpack(plan.castaways) }
for _, place in ipairs(plan.boulders) do
  table.insert(CLEARINGS, place)
end
for _, heap in ipairs(plan.heaps) do
  table.insert(CLEARINGS, heap.place)
end

--- Calls a function with a point near each vertex of a grid over the island, and a number from 0 to 1.
---@param spacing number
---@param visit fun(x: number, z: number, chance: number)
local function strew(spacing, visit)
  for x = -46, 46, spacing do
    for z = -34, 40, spacing do
      visit(x + (dice(x, z) - 0.5) * spacing * 0.8, z + (dice(z, x) - 0.5) * spacing * 0.8, dice(x + z, spacing))
    end
  end
end

--- The lowest and the highest ground around a point.
---@param x number
---@param z number
---@param reach number
---@return number, number
local function relief(x, z, reach)
  local at = ground.height
  local east, west, south, north = at(x + reach, z), at(x - reach, z), at(x, z + reach), at(x, z - reach)
  return math.min(east, west, south, north), math.max(east, west, south, north)
end

---@param parent Entity
local function plant_trees(parent)
  strew(3.3, function(x, z, chance)
    local low, high = relief(x, z, 1.3)
    local wooded = noise.smooth(x / 9 + 3, z / 9) + chance > 0.25
    if not wooded or low < 1.15 or high - low > 0.6 or ground.distance_to_trail(x, z) < 3 then
      return
    end
    for _, place in ipairs(CLEARINGS) do
      if place:distance(vec3(x, 0, z)) < (place == plan.beacon and 10 or 4.4) then
        return
      end
    end
    local kind = dice(x, chance)
    local asset = (low > 4 or kind < 0.25) and nature.pine or kind < 0.72 and nature.oak or nature.rowan
    cairn.spawn {
      parent = parent,
      position = ground.at(vec3(x, 0, z)),
      rotation = quat.euler(0, 40 * chance),
      scale = vec3(0.75 + 0.45 * dice(z, chance)),
      Model = { asset = asset, tint = 0.85 + 0.3 * chance },
      Body = { motion = "static", layer = "props", shapes = { { type = "cone", radius = 0.4, height = 8 } } },
    }
  end)
end

--- Columns of rock over the terrain's cliffs, and stacks out at sea. They have no colliders.
---@param parent Entity
local function raise_crags(parent)
  local function crag(x, z, low, high, radius)
    cairn.spawn {
      parent = parent,
      position = vec3(x, low, z),
      rotation = quat.euler(0, 9 * dice(x, z)),
      scale = vec3(radius, high - low, radius),
      Model = { asset = nature.crag, tint = 0.8 + 0.35 * dice(z, x) },
    }
  end
  strew(1.1, function(x, z, chance)
    local low, high = relief(x, z, 1.2)
    local share = (ground.height(x, z) - low) / (high - low)
    -- The columns avoid the passes, but not the banks under the bridge.
    local is_clear = ground.distance_to_trail(x, z) > 2.5 or low < 0
    if is_clear and high > 3 and high - low > 2.6 and share > 0.15 and share < 0.85 then
      crag(x, z, low - 0.5, high - 0.1 - (1 - share) * 2.2 * chance, 0.75 + 0.3 * chance)
    end
  end)
  for _, stack in ipairs { vec3(33, 4, 8), vec3(46, 3, 0), vec3(-30, 7, -24), vec3(-41, 2.5, 24), vec3(27, 5, -31) } do
    for column = 0, 3 do
      local place = stack + quat.euler(0, 2.3 * column + stack.x) * vec3(math.min(column, 1) * 1.7, 0, 0)
      crag(place.x, place.z, -2, stack.y * (1 - 0.24 * column), 1.7 - 0.2 * column)
    end
  end
end

---@param asset string
---@param position vec3
---@param yaw number
---@return Entity.Fields
local function building(asset, position, yaw)
  return {
    position = position,
    rotation = quat.euler(0, yaw),
    Model = { asset = asset },
    Body = { motion = "static", shapes = { { type = "mesh" } } },
  }
end

---@param parent Entity
local function fill_sky(parent)
  for index = 1, 22 do
    local turn, size = quat.euler(0, 2.4 * index + 0.5), 30 + 45 * dice(index, 1)
    cairn.spawn {
      parent = parent,
      position = turn * vec3(0, 20 + 62 * dice(index, 2), 800 + 300 * dice(index, 3)),
      rotation = turn,
      scale = vec3(size, 0.6 * size, size),
      Model = { asset = nature.cloud, material = { emissive = { 0.2, 0.11, 0.1 } }, cast_shadows = false },
    }
  end
  local gull = { asset = nature.gull, material = { double_sided = true }, cast_shadows = false }
  for index = 1, 7 do
    local center = vec3(24 * dice(index, 4), 14 + 7 * dice(index, 5), -30 + 22 * dice(index, 6))
    cairn.spawn { parent = parent, Model = gull, Gull = { center = center, radius = 6 + index, phase = 2.4 * index } }
  end
end

return function()
  local function plants(model, spacing, coverage, seed)
    return {
      model = model,
      spacing = spacing,
      coverage = coverage,
      clump_size = 7,
      seed = seed,
      heights = { 1.3, 20 },
      slopes_degrees = { 0, 12 },
      distance = 40,
      cast_shadows = false,
    }
  end
  local island = cairn.spawn {
    name = "island",
    Terrain = ground.terrain {
      plants(nature.grass, 1, 0.5, 1),
      plants(nature.daisies, 1.1, 0.2, 2),
      plants(nature.thrift, 1.1, 0.15, 3),
    },
    Sound = { asset = "game:surf", loop = true, spatial = false, volume = 0.3 },
    children = {
      building(works.hut, ground.at(plan.hut), 2.3),
      building(works.jetty, plan.jetty + vec3(0, 0, 3), -math.pi / 2),
      building(works.gate, ground.at(plan.gates[1]), 0),
      building(works.gate, ground.at(plan.gates[2]), 0),
      {
        name = "campfire",
        position = ground.at(plan.campfire),
        Model = { asset = works.hearth },
        Body = { motion = "static", layer = "props", shapes = { { type = "cone", radius = 1.6, height = 3 } } },
        children = { effects.fire(vec3(0, 0.25, 0), 1) },
      },
    },
  }
  plant_trees(island)
  raise_crags(island)
  fill_sky(island)
end
