-- The ground up close, on a heightmap whose cells are 90 m wide.
local wait = cairn.wait_ticks

local function land(fields, heights)
  fields = fields or {}
  fields.heightmap = cairn.heightmap.from_function({ width = 33, height = 33, cell_size = 90 }, heights or function()
    return 10
  end)
  return cairn.spawn({ name = "land", Terrain = fields }).Terrain
end

local function hills(x, z)
  return 100 + 30 * math.sin(x / 110) * math.cos(z / 170)
end

local function height_hit(x, z)
  local hit = cairn.physics.raycast(vec3(x, 500, z), -vec3.up, 1000)
  return hit and hit.point.y
end

local function ball_at(position)
  return cairn.spawn { position = position, Body = { shapes = { { type = "sphere", radius = 0.3 } } } }
end

test("edits far smaller than a cell reach queries, rays, bodies and paths", function()
  local terrain = land()
  terrain:raise(vec3(40, 0, 50), 20, 5)
  near(terrain:height_at(40, 50), 15, 0.05)
  near(terrain:height_at(65, 50), 10, 1e-3)
  near(height_hit(45, 53), terrain:height_at(45, 53), 1e-3)
  terrain:flatten(vec3(-30, 16, 20), 6, 1)
  local crate = cairn.spawn { position = vec3(-30, 20, 20), Body = {} }
  local grid = cairn.spawn({ position = vec3(-30, 10, 20), NavGrid = { bake = { size = vec3(60, 40, 60) } } }).NavGrid
  wait(120)
  near(crate.position.y, 16.5, 0.02)
  assert(grid:path_length(vec3(-45, 10, 20), vec3(-15, 10, 20)) > 33)
end)

test("detail keeps the file's samples, follows its seed, and is what bodies lie on", function()
  local terrain, smooth = land({ detail = 3, detail_seed = 1 }, hills), land({ collide = false }, hills)
  near(terrain:height_at(90, 180), hills(90, 180), 0.01)
  local most, height = 0, terrain:height_at(31, 47)
  for x = 0, 300, 7 do
    most = math.max(most, math.abs(terrain:height_at(x, 40) - smooth:height_at(x, 40)))
    near(height_hit(x, 40), terrain:height_at(x, 40), 1e-3)
  end
  assert(most > 0.5 and most < 10, most)
  local ball = ball_at(vec3(31, height + 1, 47))
  wait(300)
  near(ball.position.y - terrain:height_at(ball.position.x, ball.position.z), 0.31, 0.04)
  terrain.detail_seed = 2
  assert(terrain:height_at(31, 47) ~= height)
end)

test("a wide flatten is level on ground with detail, and new detail buries no body", function()
  local terrain, crates = land({}, hills), {}
  for index = 1, 10 do
    local x = index * 37
    crates[index] = cairn.spawn { position = vec3(x, terrain:height_at(x, 40) + 0.6, 40), Body = {} }
  end
  wait(30)
  terrain.detail, terrain.finest_cell = 4, 1
  wait(120)
  for _, crate in ipairs(crates) do
    assert(crate.position.y > terrain:height_at(crate.position.x, crate.position.z))
  end
  terrain:flatten(vec3(0, 77, 0), 900)
  for x = -700, 700, 33 do
    near(terrain:height_at(x, 31), 77, 1e-3)
  end
end)

test("a hole lets a sleeping body and rays through, until it is filled", function()
  local terrain = land()
  local crate = cairn.spawn { position = vec3(20, 10.5, 20), Body = {} }
  wait(60)
  terrain:set_hole(vec3(20, 0, 20), 4)
  wait(90)
  assert(crate.position.y < 2)
  equal(terrain:height_at(22, 20), nil)
  equal(height_hit(22, 20), nil)
  near(height_hit(26, 20), 10, 1e-3)
  terrain:set_hole(vec3(20, 0, 20), 4, false)
  near(height_hit(22, 20), 10, 1e-3)
end)

test("a road is level across, no steeper than asked, and clear of trees", function()
  local terrain = land({ scatter = { { model = "core:cone", spacing = 4 } } }, hills)
  local line = terrain:add_path(
    { vec3(-400, 0, 0), vec3(0, 0, 80), vec3(400, 0, 0) },
    { width = 8, max_slope_degrees = 5 }
  )
  assert(#line > 100)
  for index = 2, #line do
    local point, span = line[index], line[index] - line[index - 1]
    local across = span:cross(vec3.up):normalized() * 2.5
    assert(math.abs(span.y) / span:length() < math.sin(math.rad(5.01)))
    near(terrain:height_at(point.x, point.z), point.y, 0.06)
    near(terrain:height_at(point.x + across.x, point.z + across.z), point.y, 0.1)
    equal(#terrain:scattered(1, point, 3), 0)
  end
  assert(#terrain:scattered(1, vec3(0, 0, 150), 10) > 5)
end)

test("a river's bed only ever goes down", function()
  local terrain = land({}, hills)
  local line = terrain:add_path({ vec3(170, 0, 0), vec3(1200, 0, 60) }, { width = 10, depth = 2, downhill = true })
  for index = 2, #line do
    assert(line[index].y <= line[index - 1].y)
    near(terrain:height_at(line[index].x, line[index].z), line[index].y - 2, 0.25)
  end
end)

test("solid trees stop bodies, rays and paths, and one that is felled is gone for good", function()
  local trees = { model = "core:cone", spacing = 20, scale = { 1, 1 }, collider = { radius = 1.5, height = 6 } }
  local terrain = land { scatter = { trees } }
  local tree = terrain:scattered(1, vec3.zero, 20)[1].position
  local side = vec3(3, 0, 0)
  local grid = cairn.spawn({ position = tree, NavGrid = { bake = { size = vec3(30, 20, 30) } } }).NavGrid
  local walker = cairn.spawn { position = tree - side, Character = { desired_velocity = vec3(1, 0, 0) } }
  wait(100)
  near(walker.position.x, tree.x - 1.5 - walker.Character.radius, 0.1)
  near(cairn.physics.raycast(tree + side + vec3.up, -side, 9).distance, 1.5, 0.05)
  equal(grid:is_clear(tree - side, tree + side), false)
  near(terrain:remove_scattered(1, tree + vec3(0.5, 0, 0)).position, tree)
  wait(300)
  assert(walker.position.x > tree.x + 2)
  equal(grid:is_clear(tree - side, tree + side), true)
  equal(#terrain:scattered(1, tree, 1), 0)
  equal(terrain:remove_scattered(1, tree, 1), nil)
end)

test("clear_scatter keeps copies out of a circle, and lets the same ones back", function()
  local terrain = land { scatter = { { model = "core:cone", spacing = 3 } } }
  local count = #terrain:scattered(1, vec3.zero, 30)
  terrain:clear_scatter(vec3.zero, 15)
  equal(#terrain:scattered(1, vec3.zero, 14), 0)
  near(#terrain:scattered(1, vec3.zero, 30), 0.75 * count, 12)
  terrain:clear_scatter(vec3.zero, 15, false)
  equal(#terrain:scattered(1, vec3.zero, 30), count)
end)

test("tiles are joined into one heightmap that shares their edges", function()
  local function tile(column, row)
    return cairn.heightmap.from_function({ width = 9, height = 9, cell_size = 10 }, function(x, z)
      return (x + 80 * column) / 4 + (z + 80 * row) / 8
    end)
  end
  local joined = cairn.heightmap.join { { tile(-0.5, -0.5), tile(0.5, -0.5) }, { tile(-0.5, 0.5), tile(0.5, 0.5) } }
  local terrain = cairn.spawn({ Terrain = { heightmap = joined } }).Terrain
  for _, place in ipairs { { -79, -79 }, { -1, 3 }, { 1, -3 }, { 79, 79 } } do
    near(terrain:height_at(place[1], place[2]), place[1] / 4 + place[2] / 8, 0.01)
  end
  equal(terrain:height_at(81, 0), nil)
end)

test("painting with a layer that is not there names those that are", function()
  fails("road", land().paint, land(), vec3.zero, 5, "raod")
end)

test("a DayCycle has the sun in the east at 6, as high at noon as its latitude says, and goes round", function()
  local sun = cairn.spawn { DayCycle = { hour = 6, day_length = 4, latitude_degrees = 50, season = 0 } }
  near(sun.forward, vec3(-1, 0, 0), 1e-6)
  wait(61)
  near(sun.DayCycle.hour, 12, 0.11)
  near(sun.forward, vec3(0, -math.sin(math.rad(40)), -math.cos(math.rad(40))), 0.03)
  equal(sun.Light.shadows, true)
end)

test("what stands on a terrain stays on it when the terrain is moved up, or edited as its sea changes", function()
  local heightmap = cairn.heightmap.new { width = 65, height = 65, cell_size = 1 }
  local trees = { { model = "core:cone", spacing = 40, collider = { radius = 0.1, height = 1 } } }
  local field = cairn.spawn { Terrain = { heightmap = heightmap, scatter = trees } }
  local crate = cairn.spawn { position = vec3(0, 0.5, 0), Body = {} }
  local walker = cairn.spawn { position = vec3(3, 0, 0), Character = {} }
  wait(60)
  field.position = vec3(0, 2, 0)
  wait(60)
  near(crate.position.y, 2.5, 0.01)
  near(walker.position.y, 2, 0.01)
  field.Terrain:flatten(vec3(0, 5, 0), 20)
  field.Terrain.sea_level = -9
  wait(60)
  near(crate.position.y, 5.5, 0.01)
  near(walker.position.y, 5, 0.01)
end)
