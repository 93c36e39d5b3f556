local DOWN = vec3(0, -1, 0)
local physics = cairn.physics

local function ball(position, radius, velocity)
  local shapes = { { type = "sphere", radius = radius } }
  return cairn.spawn {
    name = "ball",
    position = position,
    Body = { shapes = shapes, velocity = velocity, gravity_scale = velocity and 0 or 1 },
  }
end

--- A valley along Z: y = |x|, for x and z from -2 to 2.
local function valley()
  local positions = {}
  for x = -2, 2, 2 do
    table.insert(positions, vec3(x, math.abs(x), -2))
    table.insert(positions, vec3(x, math.abs(x), 2))
  end
  return cairn.mesh.new { positions = positions, indices = { 1, 2, 3, 3, 2, 4, 3, 4, 5, 5, 4, 6 } }
end

local heard = {}
local Bell = cairn.part("Bell")
function Bell:on_trigger_enter(other)
  table.insert(heard, self.entity.name .. "+" .. other.name)
end
function Bell:on_trigger_exit(other)
  table.insert(heard, self.entity.name .. "-" .. other.name)
end

local function zone(position, size)
  return cairn.spawn { name = "zone", position = position, scale = size, Trigger = {}, Bell = {} }
end

test("a mesh keeps a model's hollows, and a hull fills them", function()
  local model = valley()
  local mesh = cairn.spawn { Model = { asset = model }, Body = { motion = "static", shapes = { { type = "mesh" } } } }
  cairn.spawn { position = vec3(9, 0, 0), Body = { motion = "static", shapes = { { type = "hull", model = model } } } }
  equal(mesh.Body.shapes[1].model, model)
  local low, high = ball(vec3(0, 4, 0), 0.5), ball(vec3(9, 4, 0), 0.5)
  cairn.wait(2)
  near(low.position, vec3(0, 0.5 * math.sqrt(2), 0), 0.01)
  near(high.position, vec3(9, 2.5, 0), 0.01)
end)

test("a mesh is scaled, mirrored and turned within a compound", function()
  local shape = { type = "mesh", model = valley(), position = vec3(5, 0, 0), rotation = quat.euler(0, math.pi / 2) }
  cairn.spawn { scale = vec3(-2, 3, 1), Body = { motion = "kinematic", shapes = { {}, shape } } }
  local hit = physics.raycast(vec3(-13, 10, 1), DOWN, 20)
  near(hit.point, vec3(-13, 3, 1), 1e-4)
  near(hit.normal, vec3(0, 1, -3):normalized(), 1e-4)
  near(physics.raycast(vec3(0, 10, 0), DOWN, 20).point.y, 1.5, 1e-3)
end)

test("a dynamic hull has its model's centre of mass", function()
  ground()
  local shapes =
    { { type = "hull", model = "core:cone" }, { type = "hull", model = "core:cone", position = vec3(2, 0, 0) } }
  local cones = cairn.spawn { position = vec3(0, 1, 0), Body = { shapes = shapes } }
  cairn.wait(1.5)
  near(cones.Body.center_of_mass, vec3(1, 0.25, 0), 0.02)
end)

test("impossible model shapes are refused by name", function()
  local function make(shape, part)
    cairn.spawn { name = "x", [part or "Body"] = { shapes = { {}, shape } } }
  end
  fails("Body.shapes[2]: a mesh has no inside, so a dynamic body", make, { type = "mesh", model = "core:box" })
  fails("Trigger.shapes[2]: a mesh has no inside", make, { type = "mesh", model = "core:box" }, "Trigger")
  fails("a hull needs a `model`", make, { type = "hull" })
  fails("'core:plane' is flat", make, { type = "hull", model = "core:plane" })
  fails("Body.shapes[2].model: ", make, { type = "hull", model = "game:nothing" })
  fails("a box has no model", make, { model = "core:box" })
  fails("has the size of its model", make, { type = "hull", model = "core:box", radius = 1 })
  local level = cairn.spawn { Body = { motion = "static", shapes = { { type = "mesh", model = "core:box" } } } }
  fails("a mesh has no inside", function()
    level.Body.motion = "dynamic"
  end)
  equal(level.Body.motion, "static")
end)

test("a ball, a compound and a hull at 200 m/s are stopped by thin walls", function()
  block(vec3(10, 0, 0), vec3(0.01, 4, 20))
  local sheet = { motion = "static", shapes = { { type = "mesh", model = "core:plane" } } }
  cairn.spawn {
    position = vec3(-10, 0, 0),
    rotation = quat.euler(0, 0, -math.pi / 2),
    scale = vec3(4, 1, 20),
    Body = sheet,
  }
  local shots = {}
  for _, side in ipairs { 1, -1 } do
    for lane, shapes in ipairs {
      { { type = "sphere" } },
      { { type = "sphere", position = vec3(0, 0.5, 0) }, { position = vec3(0, -0.5, 0) } },
      { { type = "hull", model = "core:cylinder" } },
    } do
      local fields = { shapes = shapes, velocity = vec3(200 * side, 0, 0), gravity_scale = 0 }
      table.insert(shots, cairn.spawn { position = vec3(side, 0, lane * 2), scale = vec3(0.1), Body = fields })
    end
  end
  cairn.wait_ticks(6)
  for _, shot in ipairs(shots) do
    near(math.abs(shot.position.x), 9.7, 0.3)
  end
end)

test("a trigger notifies both sides once, stops nothing, and still contains a sleeping body", function()
  ground()
  local high, low = zone(vec3(0, 3, 0), vec3(2, 1, 2)), zone(vec3(0, 0.5, 0), vec3(2, 1, 2))
  high.name = "high"
  local falling = ball(vec3(0, 5, 0), 0.25)
  falling:add_part("Bell")
  cairn.wait(3)
  equal(falling.Body.sleeping, true)
  listed(heard, "high+ball ball+high high-ball ball-high zone+ball ball+zone")
  listed(low.Trigger.inside, "ball")
  listed(high.Trigger.inside, "")

  heard = {}
  low.position = vec3(5, 0.5, 0)
  high:teleport(vec3.zero)
  cairn.wait_ticks(2)
  listed(heard, "zone-ball ball-zone high+ball ball+high")
  heard = {}
  falling:destroy()
  cairn.wait_ticks(1)
  listed(heard, "high-ball")
end)

test("a trigger notices what crosses it within a tick, but not what jumps over", function()
  zone(vec3(10, 0, 0), vec3(0.01, 2, 2))
  ball(vec3.zero, 0.05, vec3(410, 0, 0))
  ball(vec3(0, 1.2, 0), 0.05, vec3(410, 0, 0)).name = "miss"
  local driven, jumper = block(vec3(0, 0, 0.5), vec3(0.1), "kinematic"), block(vec3(0, 0, -0.5), vec3(0.1), "kinematic")
  jumper.name = "jumper"
  cairn.wait_ticks(4)
  driven.position = vec3(20, 0, 0.5)
  jumper:teleport(vec3(20, 0, -0.5))
  cairn.wait_ticks(2)
  listed(heard, "zone+ball zone-ball zone+block zone-block")
end)

test("a trigger on a fast body sweeps too, and never notices its own", function()
  local probe = ball(vec3.zero, 0.05, vec3(410, 0, 0))
  cairn.spawn { name = "aura", parent = probe, Trigger = { shapes = { { type = "sphere" } } }, Bell = {} }
  block(vec3(10, 0.4, 0), vec3(0.1), "kinematic")
  cairn.wait_ticks(4)
  listed(heard, "aura+block aura-block")
end)

test("a body exits a trigger when it turns static, or the trigger is removed", function()
  local volume = zone(vec3.zero, vec3(4))
  local first, second = block(vec3.right, vec3(1), "kinematic"), ball(-vec3.right, 0.5, vec3.zero)
  second:add_part("Bell")
  cairn.wait(1)
  heard = {}
  first.Body.motion = "static"
  cairn.wait_ticks(1)
  volume:remove_part("Trigger")
  listed(heard, "zone-block zone-ball ball-zone")
end)

test("a coin that two reach at once is taken once", function()
  local taken = 0
  local Coin = cairn.part("Coin")
  function Coin:on_trigger_enter()
    taken = taken + 1
    self.entity:destroy()
  end
  cairn.spawn { scale = vec3(4), Trigger = {}, Coin = {} }
  ball(vec3.right, 0.5, vec3.zero)
  ball(-vec3.right, 0.5, vec3.zero)
  cairn.wait_ticks(3)
  equal(taken, 1)
end)

test("a body falls through what it ignores", function()
  ground()
  local shelf = block(vec3(0, 2, 0), vec3(4, 0.2, 4))
  local first, second = ball(vec3(-1, 3, 0), 0.5), ball(vec3(1, 3, 0), 0.5)
  cairn.wait(2)
  first.Body.ignore = shelf
  cairn.wait(1.5)
  near(first.position.y, 0.5, 0.01)
  near(second.position.y, 2.6, 0.01)
  shelf.Body.ignore = { second }
  cairn.wait(1.5)
  near(second.position.y, 0.5, 0.01)
end)

test("a body is picked up, carried and thrown", function()
  ground()
  local player = cairn.spawn { Character = { desired_velocity = vec3(0, 0, -2) } }
  local crate = ball(vec3(3, 5, 0), 0.5)
  cairn.wait(0.25)
  crate.Body.motion = "kinematic"
  crate.parent, crate.position = player, vec3(0, 1, -0.6)
  cairn.wait(1)
  near(player.position, vec3(0, 0, -2.5), 0.05)
  near(crate.position, vec3(0, 1, -0.6))

  player.Character.desired_velocity = vec3.zero
  crate.position = vec3(0, 1, -1)
  crate:set_parent(nil, { keep_world = true })
  crate.Body.motion = "dynamic"
  crate.Body.velocity = vec3(0, 9.81 / 2, -5)
  local from = crate.position
  cairn.wait(1)
  near(crate.position, from + vec3(0, 0, -5), 0.1)
end)

test("a shapecast stops where the shape first touches", function()
  local floor, post = ground(), block(vec3(5, 1, 0), vec3(1, 2, 1))
  local sphere = { type = "sphere", radius = 0.5 }
  local hit = physics.shapecast(sphere, vec3(0, 1, 0.8), vec3.right, math.huge)
  equal(hit.entity, post)
  near(hit.distance, 4.5 - 0.4, 0.03)
  near(hit.point, vec3(4.5, 1, 0.5), 0.03)
  near(hit.normal, vec3(-0.8, 0, 0.6), 0.05)
  equal(physics.shapecast(sphere, vec3(0, 1, 0), vec3.right, 3.9), nil)
  equal(physics.shapecast(sphere, vec3(0, 1, 0), vec3.right, math.huge, { ignore = post }), nil)

  local diamond = { rotation = quat.euler(0, 0, math.pi / 4) }
  near(physics.shapecast(diamond, vec3(0, 3000, 0), DOWN, math.huge).distance, 3000 - math.sqrt(0.5), 2e-3)
  equal(physics.shapecast(sphere, vec3(0, 0.2, 0), DOWN, 1).distance, 0)
  equal(physics.shapecast(sphere, vec3(0, 0.2, 0), vec3.up, 1), nil)
  equal(physics.shapecast(sphere, vec3(0, 0.2, 0), DOWN, 1).entity, floor)
  fails("shape: a sphere has only a radius", physics.shapecast, { type = "sphere", height = 1 }, vec3.zero, DOWN, 1)
  fails("must not be zero", physics.shapecast, sphere, vec3.zero, vec3.zero, 1)
end)

test("shapes meet a terrain before any body exists", function()
  local heights = cairn.heightmap.from_function({ width = 257, height = 257 }, function(x)
    return x / 2
  end)
  local land = cairn.spawn { name = "land", position = vec3(0, 10, 0), Terrain = { heightmap = heights } }
  local sphere = { type = "sphere", radius = 1 }
  local hit = physics.shapecast(sphere, vec3(-500, 30, 3), vec3.right, math.huge)
  equal(hit.entity, land)
  near(hit.distance, 540 - math.sqrt(5), 0.01)
  near(hit.normal, vec3(-1, 2, 0):normalized(), 0.01)
  listed(physics.overlap(sphere, vec3(0, 11, 0)), "land")
  listed(physics.overlap(sphere, vec3(0, 11.2, 0)), "")
end)

test("an overlap lists each entity once, oldest first, and triggers when asked", function()
  ground()
  zone(vec3(0, 1, 0), vec3(1))
  cairn.spawn { name = "pair", Body = { shapes = { { position = vec3(-1, 1, 0) }, { position = vec3(1, 1, 0) } } } }
  local player = cairn.spawn { name = "player", position = vec3(0, 0, 2), Character = {} }
  local sphere = { type = "sphere", radius = 2 }
  listed(physics.overlap(sphere, vec3(0, 1, 0)), "ground pair player")
  listed(physics.overlap(sphere, vec3(0, 1, 0), { triggers = true, ignore = player }), "ground zone pair")
  equal(physics.raycast(vec3(0, 5, 0), DOWN, 9).entity.name, "ground")
  equal(physics.raycast(vec3(0, 5, 0), DOWN, 9, { triggers = true }).entity.name, "zone")
  player.position = vec3(30, 0, 0)
  near(physics.raycast(vec3(30, 5, 0), DOWN, 9).point.y, 1.8, 0.03)
end)

test("a pick finds what is at a pixel", function()
  fails("no Camera", physics.pick, vec3.zero)
  cairn.spawn { position = vec3(0, 0, 10), Camera = { fov_degrees = 90 } }
  local wall, size = block(vec3(0, 0, -0.5), vec3(30, 30, 1)), cairn.window.size
  local hit = physics.pick(vec3(size.x / 2, size.y / 4, 0))
  equal(hit.entity, wall)
  near(hit.point, vec3(0, 5, 0), 2e-3)
  equal(physics.pick(size / 2, { ignore = wall }), nil)
end)
