-- Floors, doors and stairs that are found among static bodies and terrain.
local helpers = require("crowd_helpers")
local baked, agent_at, block, ground = helpers.baked, helpers.agent_at, helpers.block, helpers.ground
local stairs, expect_apart, finish, walk = helpers.stairs, helpers.expect_apart, helpers.finish, helpers.walk
local expect_arrival = helpers.expect_arrival
local wait = cairn.wait_ticks

test("one goes over a bridge while another goes under it", function()
  ground(30)
  block(vec3(-25, 0, -10), vec3(-5, 4, 10))
  block(vec3(5, 0, -10), vec3(25, 4, 10))
  block(vec3(-5, 3.7, -2), vec3(5, 4, 2))
  baked()
  local over, under, idle = agent_at(vec3(-15, 4, 0)), agent_at(vec3(0, 0, -15)), agent_at(vec3(2, 4, 1.5))
  over.Agent:go_to(vec3(15, 4, 0))
  under.Agent:go_to(vec3(0, 0, 15))
  near(finish { over, under }, 30 / 5 * 60, 30)
  near(over.position, vec3(15, 4, 0), 1e-4)
  near(under.position, vec3(0, 0, 15), 1e-4)
  near(idle.position, vec3(2, 4, 1.5), 1e-4)
end)

test("a goal upstairs is reached by the stairs, and one on a roof is not", function()
  ground(20)
  block(vec3(0, 2.8, -5), vec3(10, 3, 5))
  block(vec3(0, 5.8, -5), vec3(10, 6, 5))
  stairs(vec3(-5.1, 0, -0.6), 1.5)
  local grid = baked()
  local walker = agent_at(vec3(5, 0, 3))
  local last = walker.position
  expect_arrival(walker, vec3(5, 3, 3), function()
    assert(walker.position:distance(last) < 0.15)
    last = walker.position
  end)
  walk(walker, vec3(5, 6, 3))
  equal(walker.Agent.status, "unreachable")
  near(grid:nearest_point(vec3(5.5, 6, 3.5)), vec3(5.5, 3, 3.5), 1e-4)
  expect_arrival(walker, vec3(5, 0, 3))
end)

test("a tower is climbed past the height that is first searched", function()
  ground(12)
  for storey = 0, 11 do
    local turned = cairn.spawn { position = vec3(0, 3 * storey, 0), rotation_degrees = vec3(0, 180 * storey, 0) }
    for step = 1, 17 do
      local size = vec3(0.3, 0.2, 2)
      local place = vec3(-2.55 + (step - 0.5) * 0.3, step * 3 / 17 - 0.1, 1.5)
      cairn.spawn { parent = turned, position = place, scale = size, Body = { motion = "static" } }
    end
    cairn.spawn { parent = turned, position = vec3(3.8, 2.9, 0), scale = vec3(2.5, 0.2, 5), Body = { motion = "static" } }
  end
  baked()
  expect_arrival(agent_at(vec3(-8, 0, 0)), vec3(-3.6, 36, 0))
end)

test("a mesh's wall, which has no thickness, shuts the way wherever it lies", function()
  ground(12)
  local grid = baked()
  for eighth = 0, 8 do
    local room = cairn.spawn {
      position = vec3(eighth / 8, 1, eighth / 8),
      scale = vec3(8, 4, 8),
      Body = { motion = "static", shapes = { { type = "mesh", model = "core:box" } } },
    }
    grid:rebuild()
    assert(grid:can_reach(vec3(-2, 0, -2), vec3(2, 0, 2)) and grid:can_reach(vec3(-9, 0, -9), vec3(9, 0, 9)), eighth)
    assert(not grid:can_reach(vec3(9, 0, 0), vec3.zero), eighth)
    room:destroy()
  end
end)

test("a door a metre wide in a thin wall is found wherever it lies", function()
  ground(10)
  local grid = baked()
  local walker = agent_at(vec3(-3, 0, 3))
  for turn = 0, 29 do
    local x, z = ({ -0.07, 0.9, 0.37 * turn % 1 })[turn % 3 + 1], turn % 10 / 10
    local walls = { block(vec3(x, 0, -10), vec3(x + 0.15, 3, z)), block(vec3(x, 0, z + 1), vec3(x + 0.15, 3, 10)) }
    expect_arrival(walker, vec3(turn % 2 == 0 and 3 or -3, 0, 3), function()
      local at = walker.position
      assert(math.abs(at.x - x - 0.075) > 0.08 or math.abs(at.z - z - 0.5) < 0.27, "it walks through the wall")
    end)
    assert(not grid:can_reach(vec3(-4, 0, 0), vec3(4, 0, 0), { radius = 0.8 }))
    walls[1]:destroy()
    walls[2]:destroy()
    wait()
  end
end)

--- A floor that a wall 0.2 m thick divides, but for a door. Returns the entity whose space they are in.
local function turned_door(degrees, shift, width)
  local frame = cairn.spawn { position = shift, rotation_degrees = vec3(0, degrees, 0) }
  for _, box in ipairs { { 0, -0.5, 16, 1, 16 }, { 5 + width / 2, 1.5, 10, 3, 0.2 }, { -5 - width / 2, 1.5, 10, 3, 0.2 } } do
    cairn.spawn {
      parent = frame,
      position = vec3(box[1], box[2], 0),
      scale = vec3(box[3], box[4], box[5]),
      Body = { motion = "static" },
    }
  end
  return frame
end

local function place_in(frame, x, z)
  return frame.position + frame.rotation * vec3(x, 0, z)
end

test("a door a metre wide is found at any angle, and a slit is not", function()
  for trial = 1, 60 do
    local width = trial % 3 == 0 and 0.6 or 1
    local frame = turned_door(trial * 7, vec3(math.random(), 0, math.random()), width)
    local grid = cairn.spawn { parent = frame, NavGrid = { bake = { size = vec3(26, 9, 26) } } }
    equal(grid.NavGrid:can_reach(place_in(frame, 2, 3), place_in(frame, -2, -3)), width == 1)
    frame:destroy()
    wait()
  end
end)

test("a turned door is passed from both sides, and is shut by an obstacle or a static body", function()
  local frame = turned_door(38, vec3(0.3, 0, 0.1), 1)
  local grid, all = baked(), {}
  for index = 1, 12 do
    local side = index % 2 * 2 - 1
    all[index] = agent_at(place_in(frame, index - 6, 4 * side), { radius = 0.3 })
    all[index].Agent:go_to(place_in(frame, index - 6, -4 * side))
  end
  local body = { type = "cylinder", radius = 0.28, height = 1 }
  finish(all, function()
    for _, entity in ipairs(all) do
      equal(#cairn.physics.overlap(body, entity.position + vec3(0, 1, 0)), 0)
      equal(#cairn.find_near(entity.position, 0.6 - 1e-4, { part = "Agent" }), 1)
    end
  end)
  near(all[1].position, place_in(frame, -5, -4), 0.01)
  for _, part in ipairs { { "NavObstacle", {} }, { "Body", { motion = "static" } } } do
    local door = cairn.spawn { parent = frame, position = vec3(0, 1, 0), scale = vec3(1, 2, 0.05), [part[1]] = part[2] }
    assert(not grid:can_reach(all[1].position, all[2].position))
    door:destroy()
    wait()
    assert(grid:can_reach(all[1].position, all[2].position))
  end
end)

test("a narrow flight of stairs between walls is climbed at any angle", function()
  for trial = 1, 12 do
    local frame =
      cairn.spawn { position = vec3(math.random(), 0, math.random()), rotation_degrees = vec3(0, trial * 17, 0) }
    local function add(low, high)
      cairn.spawn { parent = frame, position = (low + high) / 2, scale = high - low, Body = { motion = "static" } }
    end
    add(vec3(-4, -1, -8), vec3(4, 0, 4))
    add(vec3(-3, 0, -8), vec3(3, 2.8, -4.48))
    add(vec3(-0.8, 0, -4.48), vec3(-0.6, 6, 0))
    add(vec3(0.6, 0, -4.48), vec3(0.8, 6, 0))
    for step = 1, 16 do
      add(vec3(-0.6, 0, -step * 0.28), vec3(0.6, step * 0.175, (1 - step) * 0.28))
    end
    cairn.spawn { parent = frame, NavGrid = { bake = { size = vec3(20, 14, 20) } } }
    local walker = agent_at(place_in(frame, 2, 2.5))
    local goal = place_in(frame, -1, -6.5) + vec3(0, 2.8, 0)
    walker.Agent:go_to(goal)
    finish({ walker }, function()
      local floor = cairn.physics.raycast(walker.position + vec3(0, 1, 0), vec3(0, -1, 0), 9)
      near(floor.distance, 1, 0.35)
    end)
    near(walker.position, goal, 0.01)
    frame:destroy()
    walker:destroy()
    wait()
  end
end)

test("seams and gaps between planks are not holes", function()
  for plank = -16, 15 do
    block(vec3(plank / 4 + 0.02, 1.9, -1), vec3(plank / 4 + 0.23, 2, 1))
  end
  baked()
  expect_arrival(agent_at(vec3(-3.5, 2, 0.5)), vec3(3.5, 2, 0.5))
end)

test("baking follows static bodies and terrain as they change", function()
  local land = cairn.spawn({ Terrain = { heightmap = cairn.heightmap.new { width = 65, height = 65 } } }).Terrain
  local grid = baked()
  local inside, visitor, rider = agent_at(vec3(0.5, 0, 0.5)), agent_at(vec3(-15, 0, 0.5)), agent_at(vec3(20, 0, 20))
  wait(2)
  local house = block(vec3(-3, 0, -3), vec3(3, 4, 3))
  equal(grid:cost_at(vec3(1, 0, 1)), 0)
  walk(visitor, vec3(0, 0, 0))
  equal(visitor.Agent.status, "arrived")
  near(visitor.position, vec3(-3.3, 0, 0), 0.8)
  assert(math.max(math.abs(inside.position.x), math.abs(inside.position.z)) > 3.2)
  house.position = vec3(0, 2, -20)
  assert(grid:is_clear(vec3(-10, 0, 1), vec3(10, 0, 1)) and not grid:is_clear(vec3(-10, 0, -20), vec3(10, 0, -20)))
  land:raise(vec3(20, 0, 20), 10, 2)
  wait(5)
  near(rider.position.y, land:height_at(20, 20), 0.1)
end)

test("an agent whose floor is destroyed goes on from the ground", function()
  local floor = ground(10)
  local deck = block(vec3(-3, 3, -3), vec3(3, 3.2, 3))
  baked()
  local walker = agent_at(vec3(0, 3.2, 0))
  wait(2)
  near(walker.position.y, 3.2, 1e-4)
  deck:destroy()
  wait(3)
  near(walker.position, vec3.zero, 1e-4)
  floor:destroy()
  wait(40)
  walker.Agent:go_to(vec3(5, 0, 0))
  ground(10)
  finish { walker }
  near(walker.position, vec3(5, 0, 0), 1e-4)
end)

test("agents that are spawned in a crate stand beside it", function()
  ground(10)
  block(vec3(0, 0, 0), vec3(1, 1, 1))
  baked()
  local all = { agent_at(vec3(0.5, 0, 0.5)), agent_at(vec3(0.5, 0, 0.5)) }
  wait(2)
  expect_apart(all)
  for _, entity in ipairs(all) do
    near(entity.position.y, 0, 1e-4)
    assert(entity.position:distance(vec3(0.5, 0, 0.5)) < 2)
  end
end)

test("a landscape of 8 km is crossed, round a ridge", function()
  local heightmap = cairn.heightmap.from_function({ width = 513, height = 513, cell_size = 16 }, function(x, z)
    return 6 * math.sin(x / 90) * math.cos(z / 70) + (math.abs(x) < 20 and math.abs(z) < 300 and 80 or 0)
  end)
  local land = cairn.spawn({ Terrain = { heightmap = heightmap } }).Terrain
  local grid = baked()
  equal(grid.columns, 8192)
  local function at(x, z)
    return vec3(x, land:height_at(x, z), z)
  end
  near(grid:path_length(at(-4000, 0), at(4000, 0)), 2 * math.sqrt(4000 ^ 2 + 330 ^ 2), 100)
  assert(not grid:can_reach(at(-4000, 0), at(0, 0)))
  local ticks = walk(agent_at(at(-600, 0), { speed = 30 }), at(600, 50))
  -- On so large a grid, a way may be a quarter longer than the shortest.
  assert(ticks / 60 * 30 > 1320 and ticks / 60 * 30 < 1320 * 1.25)
end)

test("agents wade through shallow water, and keep out of deep water as the tide comes and goes", function()
  local heightmap = cairn.heightmap.from_function({ width = 65, height = 65, cell_size = 1 }, function(x, z)
    return math.min(2, math.max(z > 20 and -0.5 or -5, math.abs(x) * 0.4 - 5))
  end)
  local land = cairn.spawn({ Terrain = { heightmap = heightmap, sea_level = 0 } }).Terrain
  local grid = baked()
  local west, east = vec3(-25, 2, 0), vec3(25, 2, 0)
  local walker = agent_at(west, { speed = 6 })
  walk(walker, east, function()
    assert(walker.position.y > -1.3)
  end)
  near(walker.position, east, 0.01)
  land.sea_level = 1.5
  wait(30)
  assert(not grid:can_reach(east, west))
  land.sea_level = -6
  wait(30)
  near(grid:path_length(east, west), 51, 2)
end)
