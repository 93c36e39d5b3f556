local wait = cairn.wait_ticks

local function afloat(position, size, density, more)
  local fields = more or {}
  fields.mass = density * size.x * size.y * size.z
  return cairn.spawn { name = "float", position = position, scale = size, Body = fields }
end

local function flat_land(fields)
  fields.heightmap = cairn.heightmap.from_function({ width = 65, height = 65, cell_size = 90 }, function(x)
    return math.max(x, 0) / 10
  end)
  return cairn.spawn { name = "land", Terrain = fields }
end

test("a raft floats at the depth that Archimedes gives, and an anvil sinks", function()
  block(vec3(0, -6, 0), vec3(200, 2, 200))
  cairn.spawn { Water = {} }
  local rafts = {}
  for index, density in ipairs { 150, 500, 850 } do
    rafts[density] = afloat(vec3(8 * index, 1, 0), vec3(4, 0.6, 3), density)
  end
  local ball = cairn.spawn {
    position = vec3(-8, 2, 0),
    Body = { mass = 500 * 4 / 3 * math.pi, shapes = { { type = "sphere", radius = 1 } } },
  }
  local anvil = afloat(vec3(0, 1, 0), vec3(0.5, 0.3, 0.2), 7800)
  wait(900)
  for density, raft in pairs(rafts) do
    near(raft.position.y, 0.3 - 0.6 * density / 1000, 0.005)
    near(raft.up, vec3.up, 0.01)
  end
  near(ball.position.y, 0, 0.02)
  near(anvil.position.y, -4.85, 0.06)
end)

test("among many ponds, a long canal and a sea, each crate floats in its own water", function()
  cairn.spawn { position = vec3(0, -50, 0), Water = {} }
  cairn.spawn { position = vec3(0, 3, -20), Water = { size = { 900, 4 }, depth = 5 } }
  local levels = { [afloat(vec3(440, 3.5, -20), vec3(1, 0.4, 1), 500)] = 3 }
  levels[afloat(vec3(0, -49, 300), vec3(1, 0.4, 1), 500)] = -50
  for index = 1, 100 do
    local centre, radius = vec3(index * 37 % 10 * 15, index % 7, math.floor(index / 10) * 15), 2 + index % 5
    cairn.spawn { position = centre, Water = { radius = radius, depth = 3 } }
    levels[afloat(centre + vec3((radius - 0.1) * (-1) ^ index, 0.3, 0), vec3(1, 0.4, 1), 500)] = centre.y
  end
  wait(400)
  for crate, level in pairs(levels) do
    near(crate.position.y, level, 0.02)
  end
end)

test("a sinking cube reaches the speed at which its drag equals its weight in water", function()
  cairn.spawn { Water = {} }
  local cube = afloat(vec3(0, -2, 0), vec3(1, 1, 1), 3000)
  wait(400)
  -- A drag coefficient of 1.
  near(cube.Body.velocity.y, -math.sqrt(2 * 2000 * 9.81 / 1000), 0.4)
end)

test("a cork settles, and an open boat floats only if it is watertight", function()
  cairn.spawn { Water = {} }
  local cork = afloat(vec3(0, -1, 0), vec3(0.05, 0.02, 0.05), 20)
  local planks = {
    { size = vec3(2, 0.02, 4) },
    { size = vec3(0.02, 1, 4), position = vec3(1, 0.5, 0) },
    { size = vec3(0.02, 1, 4), position = vec3(-1, 0.5, 0) },
  }
  local sound = cairn.spawn { position = vec3(5, 0, 0), Body = { mass = 2000, shapes = planks, watertight = true } }
  local leaky = cairn.spawn { position = vec3(10, 0, 0), Body = { mass = 2000, shapes = planks } }
  wait(600)
  near(cork.position.y, 0, 0.03)
  near(cork.Body.velocity, vec3.zero, 0.01)
  near(sound.position.y, -0.24, 0.02)
  assert(leaky.position.y < -5)
end)

test("a small float rides the waves that water_at gives, far from the origin too", function()
  local place = vec3(60000, 100, -45000)
  cairn.spawn { position = place, Water = { waves = { height = 2, length = 40 } } }
  local buoy = afloat(place, vec3(1, 0.3, 1), 500)
  wait(300)
  local lowest, highest = math.huge, -math.huge
  for _ = 1, 600 do
    wait()
    near(cairn.physics.water_at(buoy.position).depth, 0, 0.12)
    lowest, highest = math.min(lowest, buoy.position.y), math.max(highest, buoy.position.y)
  end
  assert(highest - lowest > 1 and highest - lowest < 2.1, highest - lowest)
end)

test("a river carries a log round its bend, and a pool ends at its outline and its depth", function()
  local path = {}
  for index = 0, 20 do
    path[index + 1] = vec3(30 * math.cos(index / 10), -index / 100, 30 * math.sin(index / 10))
  end
  cairn.spawn { Water = { path = path, width = 10, flow = 1.5 } }
  local log = afloat(vec3(30, 0, 1), vec3(0.5, 0.4, 1), 600)
  cairn.spawn { position = vec3(100, 5, 0), rotation_degrees = vec3(0, 90, 0), Water = { size = { 2, 10 }, depth = 1 } }
  wait(1200)
  near(log.Body.velocity:length(), 1.5, 0.2)
  assert(log.position.z > 18 and cairn.physics.water_at(log.position))
  near(cairn.physics.water_at(vec3(104, 4.5, 0)).depth, 0.5)
  equal(cairn.physics.water_at(vec3(100, 4.5, 4)), nil)
  equal(cairn.physics.water_at(vec3(104, 3.5, 0)), nil)
end)

test("a terrain's sea is water with a bed, where its file has zeros", function()
  local land = flat_land { sea_level = 0 }
  local anvil = afloat(vec3(-1500, 3, 0), vec3(1, 1, 1), 5000)
  local crate = afloat(vec3(-1500, 3, 9), vec3(2, 1, 2), 400)
  wait(900)
  assert(anvil.position.y < -10)
  near(anvil.position.y, land.Terrain:height_at(anvil.position.x, anvil.position.z) + 0.5, 0.3)
  near(crate.position.y, 0.1, 0.3)
  equal(cairn.physics.water_at(crate.position).entity, land)
  near(land.Terrain:height_at(900, 0), 90, 0.01)
end)

test("entering and leaving are reported once to both, and a rising tide wakes what it reaches", function()
  local heard = {}
  local Ear = cairn.part("Ear")
  function Ear:on_water_enter(other)
    table.insert(heard, self.entity.name .. ">" .. other.name)
  end
  function Ear:on_water_exit(other)
    table.insert(heard, self.entity.name .. "<" .. other.name)
  end
  ground()
  local pond = cairn.spawn { name = "pond", position = vec3(0, -1, 0), Water = { radius = 9 }, Ear = {} }
  local crate = afloat(vec3(0, 0.25, 0), vec3(1, 0.5, 1), 500)
  crate:add_part("Ear")
  wait(90)
  equal(crate.Body.sleeping, true)
  pond.position = vec3(0, 2, 0)
  wait(500)
  near(crate.position.y, 2, 0.02)
  listed(heard, "pond>float float>pond")
  pond:destroy()
  wait(120)
  listed(heard, "pond>float float>pond float<pond")
  near(crate.position.y, 0.25, 0.02)
end)

test("a character wades in, swims with its head out, dives, and walks out again", function()
  local beach = block(vec3(0, -1, 0), vec3(80, 2, 10))
  beach.rotation = quat.euler(0, 0, math.rad(-14))
  cairn.spawn { Water = {} }
  local swimmer = cairn.spawn { position = vec3(-4, 1.5, 0), Character = { desired_velocity = vec3(2, 0, 0) } }
  local character = swimmer.Character
  wait(720)
  equal(character.swimming, true)
  near(swimmer.position.y, -0.75 * character.height, 0.05)
  character.desired_velocity = vec3(0, -1, 0)
  wait(90)
  near(swimmer.position.y, -0.75 * character.height - 1.5, 0.1)
  character.desired_velocity = vec3(-2, 0, 0)
  wait(900)
  assert(not character.swimming and character.grounded and swimmer.position.y > 0.5)
end)

test("a water with two outlines, or a path of one point, is refused", function()
  fails("only one of", cairn.spawn, { Water = { radius = 2, size = { 1, 1 } } })
  fails("from 2 to", cairn.spawn, { Water = { path = { vec3.zero } } })
  fails("1e+39", cairn.spawn, { Water = { path = { vec3.zero, vec3(1e39) } } })
end)

test("the hold of a watertight ship is dry", function()
  cairn.spawn { Water = {} }
  local planks = { { size = vec3(6, 0.2, 12), position = vec3(0, -2, 0) } }
  for _, side in ipairs { -1, 1 } do
    planks[#planks + 1] = { size = vec3(0.1, 4, 12), position = vec3(3 * side, 0, 0) }
    planks[#planks + 1] = { size = vec3(6, 4, 0.1), position = vec3(0, 0, 6 * side) }
  end
  local ship = cairn.spawn { Body = { mass = 140000, watertight = true, shapes = planks } }
  local sailor = cairn.spawn { position = vec3(0, -1, 0), Character = {} }
  local crate = cairn.spawn { position = vec3(0, -1, 2), Body = { mass = 200 } }
  local swimmer = cairn.spawn { position = vec3(4, -1.4, 0), Character = {} }
  wait(600)
  assert(sailor.position.y < -1.5 and sailor.Character.grounded and not sailor.Character.swimming)
  near(ship:to_local(crate.position).y, -1.4, 0.02)
  assert(swimmer.Character.swimming)
end)

test("a passenger turns with the boat", function()
  cairn.spawn { Water = {} }
  local boat = afloat(vec3.zero, vec3(8, 1.5, 16), 200)
  local passenger = cairn.spawn { position = vec3(2.5, 1, 3), Character = {} }
  wait(120)
  for _ = 1, 600 do
    boat.Body:apply_torque(vec3(0, 60000, 0))
    wait()
  end
  assert(boat.forward:distance(vec3(0, 0, -1)) > 1)
  near(passenger.forward, boat.forward, 0.03)
end)
