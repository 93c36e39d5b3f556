local DOWN = vec3(0, -1, 0)

---@param height_at fun(x: number, z: number): number
---@param cell_size number?
---@return Entity
local function land_of(height_at, cell_size)
  local id = cairn.heightmap.from_function({ width = 101, height = 77, cell_size = cell_size }, height_at)
  return cairn.spawn { name = "land", Terrain = { heightmap = id } }
end

local function flat()
  return 0
end

---@param position vec3
---@param fields table?
---@return Entity
local function ball(position, fields)
  fields = fields or {}
  fields.shapes = { { type = "sphere", radius = 0.5 } }
  return cairn.spawn { position = position, Body = fields }
end

test("a slope has its height and normal everywhere, and nothing past its edge", function()
  local terrain = land_of(function(x, z)
    return 10 + x / 2 - z / 4
  end, 2).Terrain
  near(terrain:height_at(3.3, -7.9), 10 + 1.65 + 1.975, 1e-6)
  near(terrain:height_at(100, 76), 10 + 50 - 19, 1e-6)
  near(terrain:normal_at(-31.7, 5), vec3(-0.5, 1, 0.25):normalized(), 1e-6)
  equal(terrain:height_at(100.01, 0), nil)
  near(terrain.bounds.min, vec3(-100, -59, -76))
  near(terrain:sample_position(0, 76), vec3(-100, -59, 76))
end)

test("a cell is cut from its first sample to its last", function()
  local id = cairn.heightmap.new { width = 2, height = 2, cell_size = 2, heights = { 4, 0, 0, 8 } }
  local terrain = cairn.spawn({ Terrain = { heightmap = id } }).Terrain
  equal(terrain:height_at(0, 0), 6)
  equal(terrain:height_at(0.5, -0.5), 3)
  near(cairn.physics.raycast(vec3(0, 9, 0), DOWN, 9).distance, 3)
end)

test("it follows its entity's position, turn and scale, and refuses a tilt", function()
  local land = land_of(function(x)
    return x
  end)
  land.position, land.scale = vec3(1000, 5, 0), vec3(2, 3, 2)
  land.rotation = quat.axis_angle(vec3.up, math.pi / 2)
  near(land.Terrain:height_at(1000, -20), 5 + 3 * 10, 1e-6)
  near(cairn.physics.raycast(vec3(1000, 35, 0), vec3(0, 0, -1), 100).point, vec3(1000, 35, -20), 1e-6)
  land.rotation = quat.axis_angle(vec3.right, 0.1)
  fails("not tilted", land.Terrain.height_at, land.Terrain, 0, 0)
  land.rotation = quat.identity
  fails("mirrored", function()
    land.scale = vec3(1, -1, 1)
  end)
end)

test("a ray hits rough ground where it first goes under, from any side", function()
  local id = cairn.heightmap.new { width = 203, height = 150, noise = { seed = 3, roughness = 0.8, relief = 40 } }
  local land = cairn.spawn { Terrain = { heightmap = id } }
  local hits = 0
  for _ = 1, 200 do
    local x, z = math.random(-100, 100), math.random(-74, 74)
    local origin = vec3(x, land.Terrain:height_at(x, z) + 0.1 + 9 * math.random(), z)
    local direction = vec3(math.random(-2, 2), -math.random(), math.random(-2, 2)):normalized()
    local hit = cairn.physics.raycast(origin, direction, math.huge)
    for along = 0, (hit and hit.distance or 260) - 0.01, 0.25 do
      local point = origin + direction * along
      assert(point.y > (land.Terrain:height_at(point.x, point.z) or -math.huge), "it passed through")
    end
    if hit then
      hits = hits + 1
      equal(hit.entity, land)
      near(hit.point.y, land.Terrain:height_at(hit.point.x, hit.point.z), 1e-5)
    end
  end
  assert(hits > 100)
end)

test("a ray takes the nearer of a body and the ground, and can ignore either", function()
  local land, rock = land_of(flat), ball(vec3(0, 3, 0), { motion = "static" })
  ball(vec3(5, -3, 0), { motion = "static" })
  cairn.wait_ticks()
  equal(cairn.physics.raycast(vec3(0, 9, 0), DOWN, 99).entity, rock)
  equal(cairn.physics.raycast(vec3(0, 9, 0), DOWN, 99, { ignore = rock }).entity, land)
  equal(cairn.physics.raycast(vec3(5, 9, 0), DOWN, 99).entity, land)
  equal(cairn.physics.raycast(vec3(9, 9, 0), DOWN, 99, { ignore = land }), nil)
  equal(cairn.physics.raycast(vec3(9, 9, 0), DOWN, 8.9), nil)
  equal(cairn.physics.raycast(vec3(9, -1, 0), vec3.up, 99), nil)
  land.Terrain.collide = false
  equal(cairn.physics.raycast(vec3(9, 9, 0), DOWN, 99), nil)
end)

test("every shape comes to rest on the surface, 50 km out and 4 km up", function()
  local terrain = land_of(function(x, z)
    return 4000.37 + (x + z) / 1000
  end, 1000).Terrain
  local bodies = {}
  for index, type in ipairs { "box", "sphere", "cylinder" } do
    local x, z = 49500 - 1000 * index, 37500
    local position = vec3(x, terrain:height_at(x, z) + 0.7, z)
    bodies[index] = cairn.spawn { position = position, Body = { shapes = { { type = type } } } }
  end
  cairn.wait(2)
  for _, body in ipairs(bodies) do
    near(body.position.y - terrain:height_at(body.position.x, body.position.z), 0.5, 0.01)
  end
end)

test("a fast ball and a fast compound do not pass through", function()
  land_of(flat)
  local bullet = ball(vec3(0.3, 20, 0.3), { velocity = vec3(0, -900, 0) })
  local pair = cairn.spawn {
    position = vec3(9, 20, 0),
    Body = { velocity = vec3(0, -900, 0), shapes = { { position = vec3(1, 0, 0) }, { position = vec3(-1, 0, 0) } } },
  }
  cairn.wait(1)
  assert(bullet.position.y > 0.4 and pair.position.y > 0.4)
end)

test("a box slides over the edges of cells and patches without a bump", function()
  land_of(flat).Terrain.friction = 0
  local box = cairn.spawn { position = vec3(-40, 0.5, -20), Body = { velocity = vec3(20, 0, 7) } }
  for _ = 1, 180 do
    cairn.wait_ticks()
    near(box.position.y, 0.5, 0.006)
  end
  near(box.Body.velocity, vec3(20, 0, 7), 0.01)
end)

test("edits move heights and rays at once, and sleeping bodies follow", function()
  local terrain = land_of(flat).Terrain
  local lifted, dropped = ball(vec3(0, 0.5, 0)), ball(vec3(30, 0.5, 0))
  cairn.wait(1)
  assert(lifted.Body.sleeping and dropped.Body.sleeping)
  terrain:flatten(vec3(0, 6, 0), 4, 2)
  terrain:raise(vec3(30, 0, 0), 10, -3)
  equal(terrain:height_at(3, 1), 6)
  equal(terrain:height_at(35, 0), -1.5)
  equal(terrain:height_at(15, 0), 0)
  near(cairn.physics.raycast(vec3(-20, 3, 0), vec3.right, 99).distance, 15)
  cairn.wait(3)
  near(lifted.position.y, 6.5, 0.01)
  near(dropped.position.y, -2.5, 0.02)
end)

test("edits belong to one terrain, and setting its heightmap undoes them", function()
  local first = land_of(flat).Terrain
  local second = cairn.spawn({ Terrain = { heightmap = first.heightmap } }).Terrain
  first:set_heights(31, 63, 2, { 1, 2, 3, 4 })
  listed(first:get_heights(30, 63, 3, 2), "0 1 2 0 3 4")
  listed(second:get_heights(31, 63, 2, 1), "0 0")
  first.heightmap = first.heightmap
  listed(first:get_heights(31, 63, 2, 1), "0 0")
end)

test("a clone gets the edits, and is independent afterwards", function()
  local land = land_of(flat)
  equal(land.Terrain._edits, "")
  land.Terrain:raise(vec3.zero, 5, 3)
  local copy = land:clone()
  equal(copy.Terrain._edits, land.Terrain._edits)
  copy.Terrain:raise(vec3.zero, 5, 1)
  near(copy.Terrain:height_at(0, 0), 4)
  near(land.Terrain:height_at(0, 0), 3)
  local lost = land.Terrain._edits
  land.Terrain._edits = copy.Terrain._edits
  near(land.Terrain.bounds.max.y, 4)
  fails("no terrain has the edits", function()
    land.Terrain._edits = lost
  end)
  near(land.Terrain:height_at(0, 0), 4)
  land.Terrain._edits = ""
  near(land.Terrain.bounds.max.y, 0)
end)

test("touching the ground is reported, and removing it wakes what lay on it", function()
  local events = {}
  local Listener = cairn.part("Listener")
  function Listener:on_collision_enter(other)
    events[#events + 1] = "enter " .. other.name
  end
  function Listener:on_collision_exit(other)
    events[#events + 1] = "exit " .. other.name
  end
  local land, body = land_of(flat), ball(vec3(0, 1, 0))
  body:add_part("Listener")
  cairn.wait(2)
  listed(events, "enter land")
  land:remove_part("Terrain")
  cairn.wait(1)
  listed(events, "enter land exit land")
  assert(body.position.y < -3)
end)

test("scattering keeps to its heights and slopes, and depends only on its seed", function()
  local terrain = land_of(function(x)
    return math.max(x, 0)
  end).Terrain
  terrain.scatter = {
    { model = "core:cone", spacing = 2 },
    { model = "core:box", spacing = 2, slopes_degrees = { 40, 50 }, heights = { 10, 20 } },
    { model = "core:cone", spacing = 2, coverage = 0.3, clump_size = 5, slopes_degrees = { 0, 90 } },
  }
  local on_the_flat, on_the_slope = terrain:scattered(1, vec3.zero, 99), terrain:scattered(2, vec3.zero, 99)
  equal(#on_the_flat, 50 * 76 / 4)
  equal(#on_the_slope, 10 * 76 / 4)
  near(#terrain:scattered(3, vec3.zero, 99) / (100 * 76 / 4), 0.3, 0.06)
  for _, copy in ipairs(on_the_slope) do
    near(copy.position.y, copy.position.x, 1e-6)
  end
  local one = on_the_flat[300].position
  equal(terrain:scattered(1, one, 0.01)[1].position, one)
  terrain.scatter[1].seed = 7
  equal(#terrain:scattered(1, one, 0.01), 0)
end)

test("noise depends on its seed, and an island's edge is under the sea", function()
  local function island(seed)
    local id = cairn.heightmap.new { width = 65, height = 65, noise = { seed = seed, island = true } }
    return cairn.spawn({ Terrain = { heightmap = id } }).Terrain
  end
  local terrain = island(1)
  equal(terrain:height_at(3, 4), island(1):height_at(3, 4))
  assert(terrain:height_at(3, 4) ~= island(2):height_at(3, 4))
  assert(terrain:height_at(0, 0) > 0 and math.max(unpack(terrain:get_heights(0, 0, 65, 1))) < 0)
end)

test("bad terrains and edits are refused by name", function()
  local terrain = land_of(flat).Terrain
  fails("heightmap: a terrain needs one", cairn.spawn, { Terrain = {} })
  fails("there is no heightmap 'game:isle'", cairn.spawn, { Terrain = { heightmap = "game:isle" } })
  fails("the limit is 32769 by 16385", cairn.heightmap.new, { width = 30000, height = 30000 })
  fails("need 4 heights, got 3", cairn.heightmap.new, { width = 2, height = 2, heights = { 1, 2, 3 } })
  fails("not a height", cairn.heightmap.from_function, { width = 2, height = 2 }, function() end)
  fails("size.width", cairn.heightmap.from_function, { width = 1e9, height = 2 }, flat)
  fails("not within the terrain's 101 by 77", terrain.set_heights, terrain, 100, 0, 2, { 1, 2 })
  fails("more than 1000000 m", terrain.raise, terrain, vec3.zero, 5, 1e300)
  fails("the lower comes first", function()
    terrain.layers = { { heights = { 5, 1 } } }
  end)
  fails("at most 250 spacings", function()
    terrain.scatter = { { model = "core:box", spacing = 1 } }
  end)
  equal(terrain:height_at(0, 0), 0)
end)

test("a stroke or a path with a wrong unit is refused at once", function()
  local flat = cairn.heightmap.from_function({ width = 1025, height = 1025 }, function()
    return 0
  end)
  local terrain, points = cairn.spawn({ Terrain = { heightmap = flat } }).Terrain, {}
  for index = 1, 1000 do
    points[index] = vec3(index - 500, 0, 0)
  end
  fails("strokes[1]: with 1000 points of radius 5000 m", function()
    terrain.strokes = { { brush = "raise", radius = 5000, points = points } }
  end)
  fails("1000 points are too many", terrain.add_path, terrain, points, { width = 600 })
end)
