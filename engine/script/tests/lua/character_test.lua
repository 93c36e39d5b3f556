local G = 9.81
local RADIUS = 0.35

--- Its top passes through the origin, rising along +X.
local function slope(degrees, z)
  local rotation = quat.euler(0, 0, math.rad(degrees))
  local entity = block(rotation * vec3(0, -0.5, 0) + vec3(0, 0, z or 0), vec3(60, 1, 4))
  entity.rotation = rotation
  return entity
end

local function walker(position, velocity, fields)
  fields = fields or {}
  fields.desired_velocity = velocity
  return cairn.spawn { name = "walker", position = position, Character = fields }
end

local function always_grounded(seconds, ...)
  for tick = 1, seconds * 60 do
    cairn.wait_ticks(1)
    for index, entity in ipairs { ... } do
      assert(
        entity.Character.grounded,
        ("number %d left the ground in tick %d at %s"):format(index, tick, entity.position)
      )
    end
  end
end

test("it falls, lands on its feet and walks at the speed that it is given", function()
  cairn.wait_ticks(1)
  local floor, hero = ground(), walker(vec3(0, 5, 0))
  cairn.wait(0.5)
  equal(hero.Character.grounded, false)
  near(hero.position.y, 5 - G / 8, 1e-3)
  cairn.wait(1)
  equal(hero.Character.ground, floor)
  near(hero.position, vec3.zero, 2e-3)
  hero.Character.desired_velocity = vec3(3, 0, -4)
  always_grounded(1, hero)
  near(hero.position, vec3(3, 0, -4), 2e-3)
  near(hero.Character.velocity, vec3(3, 0, -4), 2e-3)
end)

test("a jump reaches v squared over 2 g, or the ceiling", function()
  ground()
  block(vec3(5, 2.8, 0), vec3(2, 1, 2))
  local free, roofed = walker(vec3.zero), walker(vec3(5, 0, 0))
  cairn.wait_ticks(2)
  free.Character:jump(G / 2)
  roofed.Character:jump(G / 2)
  cairn.wait(0.5)
  near(free.position.y, G / 8, 2e-3)
  equal(roofed.Character.grounded, true)
  cairn.wait(0.55)
  equal(free.Character.grounded, true)
end)

test("it takes steps up to its step height, at any pace and angle", function()
  ground()
  local cases, lane = {}, 0
  for _, limit in ipairs { 0.15, 0.4, 0.7 } do
    for _, velocity in ipairs { vec3(0.5, 0, 0), vec3(8, 0, 0), vec3(1, 0, 1) } do
      for _, height in ipairs { limit, limit + 0.03 } do
        lane = lane + 8
        block(vec3(21, height / 2, lane - 80), vec3(40, height, 7))
        local entity = walker(vec3(0.5, 0, lane - 81), velocity, { step_height = limit })
        table.insert(
          cases,
          { entity = entity, y = height == limit and height or 0, height = height, velocity = velocity }
        )
      end
    end
  end
  cairn.wait(3)
  for _, case in ipairs(cases) do
    local place = case.entity.position
    assert(math.abs(place.y - case.y) < 0.01, ("%s m at %s ended at %s"):format(case.height, case.velocity, place))
  end
end)

test("it keeps to a flight of stairs both ways", function()
  cairn.wait_ticks(1)
  ground()
  for step = 1, 12 do
    block(vec3(step * 0.28 + 10, step * 0.09, 0), vec3(20, step * 0.18, 8))
  end
  local slow, fast = walker(vec3(-0.5, 0, -2), vec3(2, 0, 0)), walker(vec3(-0.5, 0, 2), vec3(6, 0, 0))
  always_grounded(3, slow, fast)
  near(slow.position.y, 12 * 0.18, 0.01)
  near(fast.position.y, 12 * 0.18, 0.01)
  slow.Character.desired_velocity, fast.Character.desired_velocity = vec3(-2, 0, 0), vec3(-7, 0, 0)
  always_grounded(3, slow, fast)
  near(slow.position.y + fast.position.y, 0, 0.01)
end)

test("it stands on a gentle slope, keeps to it running down, and slides down a steep one", function()
  slope(40)
  slope(60, 10)
  local still, runner = walker(vec3(5, 4.4, 0)), walker(vec3(0, 0.15, 0))
  local climber = walker(vec3(0, 0.4, 10), vec3(3, 0, 0))
  cairn.wait(0.5)
  local stood = still.position
  runner.Character.desired_velocity = vec3(-8, 0, 0)
  always_grounded(1, still, runner)
  near(still.position, stood, 1e-3)
  near(still.Character.ground_normal, vec3(-math.sin(math.rad(40)), math.cos(math.rad(40)), 0), 1e-3)
  near(runner.Character.velocity.x, -8, 0.01)
  equal(climber.Character.grounded, false)
  -- With no friction it drops by g sin² t² / 2.
  near(climber.position.y, 0.4 - G * 0.75 * 1.5 ^ 2 / 2, 0.5)
end)

test("it walks off a ledge and falls freely", function()
  cairn.wait_ticks(1)
  block(vec3(-2, -0.5, 0), vec3(4, 1, 4))
  local hero = walker(vec3(-1, 0, 0), vec3(5, 0, 0))
  cairn.wait(1.2)
  near(hero.position.x, 5, 0.05)
  -- Its round foot holds until it meets the edge at the steepest slope, 50 degrees.
  local falling = 1 - RADIUS * math.sin(math.rad(50)) / 5
  near(hero.position.y, -G / 2 * falling ^ 2, 0.2)
end)

test("it crouches under a roof and stands only once there is room", function()
  ground()
  block(vec3(3, 1.7, 0), vec3(2, 1, 4))
  local hero = walker(vec3.zero, vec3(2, 0, 0))
  cairn.wait(1.5)
  near(hero.position.x, 2 - RADIUS, 0.03)
  hero.Character.crouch = true
  cairn.wait(0.6)
  hero.Character.crouch = false
  cairn.wait_ticks(5)
  equal(hero.Character.crouching, true)
  near(hero.Character.current_height, 1.08)
  cairn.wait(1)
  equal(hero.Character.crouching, false)
  near(hero.position.y, 0, 2e-3)
end)

test("it rides a platform that moves and turns, and keeps its speed in a jump", function()
  local platform = block(vec3(0, -0.25, 0), vec3(6, 0.5, 6), "kinematic")
  local hero = walker(vec3(2, 0, 0))
  cairn.wait(1.5)
  for tick = 1, 120 do
    platform.position = vec3(tick / 20, math.sin(tick / 10) - 0.25, 0)
    platform.rotation = quat.euler(0, tick / 40)
    cairn.wait_ticks(1)
    equal(hero.Character.ground, platform)
  end
  platform.Body.velocity = vec3(4, 0, 0)
  cairn.wait_ticks(5)
  near(platform:to_local(hero.position), vec3(2 / 6, 0.5, 0), 5e-3)
  near(hero.rotation, platform.rotation, 1e-3)
  hero.Character:jump(4)
  cairn.wait(1.2)
  near(platform:to_local(hero.position), vec3(2 / 6, 0.5, 0), 0.02)
end)

test("a moving wall shoves it, and it falls when its floor goes", function()
  local floor, hero, idler = ground(), walker(vec3.zero), walker(vec3(0, 0, 9))
  local wall = block(vec3(-3.5, 1, 0), vec3(1, 2, 4), "kinematic")
  cairn.wait(1.5)
  wall.Body.velocity = vec3(2, 0, 0)
  cairn.wait(2)
  near(hero.position, vec3(wall.position.x + 0.5 + RADIUS, 0, 0), 0.04)
  floor:destroy()
  cairn.wait(1)
  near(idler.position.y, -G / 2, 0.3)
end)

test("it pushes what its strength can move", function()
  ground()
  local function crate(z, mass)
    walker(vec3(0, 0, z), vec3(1, 0, 0), { strength = 500 })
    return cairn.spawn { position = vec3(2, 0.5, z), scale = vec3(2, 1, 2), Body = { mass = mass } }
  end
  -- Friction is 0.5, so 500 N moves up to 102 kg.
  local light, heavy = crate(0, 40), crate(5, 120)
  cairn.wait(4)
  near(light.position.x, 4 + RADIUS + 1, 0.6)
  near(light.Body.velocity.x, 1, 0.25)
  near(heavy.position.x, 2, 0.02)
end)

test("it weighs down a seesaw, and a motor's lift raises it", function()
  local plank = { type = "hinge", axis = vec3(0, 0, 1), limits_degrees = { -10, 10 } }
  local seesaw = cairn.spawn { scale = vec3(6, 0.2, 2), Body = { mass = 50 }, Joint = plank }
  local motor = { type = "slider", motor_speed = 1, limits = { 0, 2 } }
  cairn.spawn { position = vec3(0, -0.1, 9), scale = vec3(2, 0.2, 2), Body = { mass = 50 }, Joint = motor }
  local sitter, rider = walker(vec3(2, 0.1, 0)), walker(vec3(0, 0.05, 9))
  cairn.wait(0.3)
  always_grounded(2.5, sitter, rider)
  near(seesaw.Joint.angle, math.rad(-10), 0.02)
  near(rider.position, vec3(0, 2, 9), 0.02)
end)

test("characters block each other and bullets, unless told to ignore", function()
  cairn.wait_ticks(1)
  ground()
  local still, pusher, ghost =
    walker(vec3.zero), walker(vec3(-2, 0, 0), vec3(2, 0, 0)), walker(vec3(0, 0, -2), vec3(0, 0, 2))
  ghost.Character.ignore = { still, pusher }
  local shot = { shapes = { { type = "sphere", radius = 0.05 } }, velocity = vec3(-200, 0, 0), gravity_scale = 0 }
  local bullet = cairn.spawn { position = vec3(10.4, 1, 0), Body = shot }
  cairn.wait(2)
  near(still.position, vec3.zero, 0.01)
  near(pusher.position.x, -2 * RADIUS, 0.03)
  near(ghost.position.z, 2, 0.01)
  assert(bullet.position.x > 0)
end)

test("it gets collision and trigger callbacks, once", function()
  local heard = {}
  local Senses = cairn.part("Senses")
  for handler, sign in pairs { collision_enter = "+", collision_exit = "-", trigger_enter = "[", trigger_exit = "]" } do
    Senses["on_" .. handler] = function(_, other)
      table.insert(heard, sign .. other.name)
    end
  end
  ground()
  block(vec3(5, 1, 0), vec3(1, 2, 4))
  cairn.spawn { name = "gate", position = vec3(2, 1, 0), Trigger = {} }
  local hero = walker(vec3.zero, vec3(3, 0, 0))
  hero:add_part("Senses")
  cairn.wait(2)
  hero.Character.desired_velocity = vec3.zero
  cairn.wait(2)
  hero.position = vec3(2, 0, 0)
  cairn.wait(0.5)
  listed(heard, "+ground [gate ]gate +block -block [gate")
end)

test("it walks over a terrain's hills, and rises with ground that is raised", function()
  local hills = cairn.heightmap.from_function({ width = 129, height = 129 }, function(x, z)
    return 3 * math.sin(x / 6) * math.cos(z / 9)
  end)
  local land = cairn.spawn { position = vec3(0, 500, 0), Terrain = { heightmap = hills } }
  local hero = walker(vec3(-40, land.Terrain:height_at(-40, 0) + 0.1, 0))
  cairn.wait(0.3)
  hero.Character.desired_velocity = vec3(7, 0, 1.5)
  for _ = 1, 10 do
    always_grounded(1, hero)
    -- On a slope of 27°, a round foot of radius r stands r (1 / cos - 1) above what is under its middle.
    near(hero.position.y, land.Terrain:height_at(hero.position.x, hero.position.z) + 0.025, 0.03)
  end
  equal(hero.Character.ground, land)
  assert(hero.position.x > 20)
  hero.Character.desired_velocity = vec3.zero
  cairn.wait(1.5)
  local before = hero.position
  land.Terrain:flatten(before + vec3(0, 3, 0), 8)
  cairn.wait(1)
  near(hero.position.y, land.Terrain:height_at(hero.position.x, hero.position.z), 0.1)
  assert(hero.position.y > before.y + 2)
end)

test("a NavObstacle goes where it walks", function()
  ground()
  cairn.spawn { NavGrid = { map = { "......." } } }
  local hero, agent = walker(vec3(0, 0, -2), vec3(0, 0, 2)), cairn.spawn { position = vec3(-3, 0, 0), Agent = {} }
  hero:add_part("NavObstacle", { size = vec3(0.7, 1.8, 0.7), center = vec3(0, 0.9, 0) })
  cairn.wait(1)
  hero.Character.desired_velocity = vec3.zero
  agent.Agent:go_to(vec3(3, 0, 0))
  cairn.wait(2)
  equal(agent.Agent.status, "waiting")
  near(agent.position, vec3(-1, 0, 0))
  hero.Character.desired_velocity = vec3(0, 0, 2)
  cairn.wait(3)
  equal(agent.Agent.status, "arrived")
end)

test("impossible characters are refused by name", function()
  fails('entity "walker": Character: its height includes two round ends', walker, vec3.zero, nil, { height = 0.5 })
  fails("crouch_height must be from 0.7", walker, vec3.zero, nil, { crouch_height = 2 })
  fails("Character.layer: there is no layer 'hero'", walker, vec3.zero, nil, { layer = "hero" })
  fails("Character.desired_velocity: must be at most 1000", walker, vec3.zero, vec3(1e9, 0, 0))
  fails("a Character has a body of its own", cairn.spawn, { Character = {}, Body = {} })
  local character = walker(vec3.zero).Character
  fails("speed", character.jump, character, 0 / 0)
  fails("must be at least 0", character.jump, character, -1)
end)

local function player(camera)
  local hero = cairn.spawn { name = "hero", Character = {}, PlayerController = {} }
  camera.target = hero
  return hero, cairn.spawn { Camera = {}, PlayerCamera = camera }
end

local hold = cairn.test.hold

test("the controller walks where the camera looks, runs, jumps and crouches", function()
  ground()
  local hero = player { yaw_degrees = 90 }
  hold("w", true)
  cairn.wait(1)
  near(hero.Character.velocity, vec3(-4, 0, 0), 0.01)
  near(hero.forward, vec3(-1, 0, 0), 0.01)
  hold("d", true)
  hold("left_shift", true)
  cairn.wait(0.5)
  near(hero.Character.velocity, vec3(-1, 0, -1):normalized() * 7, 0.01)
  hold("space", true)
  local highest = 0
  for _ = 1, 90 do
    cairn.wait_ticks(1)
    highest = math.max(highest, hero.position.y)
  end
  near(highest, 1.1, 0.01)
  hold("c", true)
  cairn.wait(0.5)
  near(hero.Character.velocity:length(), 1.8, 0.01)
end)

test("the controller walks by the axes that it is given, and then not by W A S D", function()
  ground()
  local hero = player {}
  hero.PlayerController.across_axis, hero.PlayerController.ahead_axis = "l", "i"
  hold("a", true)
  hold("s", true)
  cairn.wait(0.5)
  near(hero.Character.velocity, vec3.zero, 0.01)
  hold("l", true)
  hold("i", true)
  cairn.wait(0.5)
  near(hero.Character.velocity, vec3(1, 0, -1):normalized() * 4, 0.01)
end)

test("the third-person camera stays out of walls, and backs away when they go", function()
  ground()
  local hero, camera = player { pitch_degrees = 0, distance = 5 }
  cairn.wait(0.2)
  near(camera.position, vec3(0, 1.8 * 0.88, 5), 0.01)
  local wall = block(vec3(0, 2, 2.5), vec3(9, 4, 1))
  cairn.wait_ticks(2)
  near(camera.position.z, 2 - 0.2, 0.01)
  hero.Character.ignore = wall
  cairn.wait(2)
  near(camera.position.z, 5, 0.01)
  wall:destroy()
  camera.PlayerCamera.pitch_degrees = 60
  cairn.wait_ticks(3)
  near(camera.position.y, 0.2, 0.01)
end)

test("in the first person the mouse turns the character, and frames show it early", function()
  ground()
  local hero, camera = player { first_person = true, pitch_degrees = 0, sensitivity = math.pi / 200 }
  local shown = {}
  local Watcher = cairn.part("Watcher")
  function Watcher:frame_update()
    shown.forward, shown.visible = camera.forward, hero.visible
  end
  cairn.spawn { Watcher = {} }
  cairn.wait_ticks(3)
  equal(cairn.input.relative_mouse, true)
  cairn.test.move_mouse(vec3(100, 0, 0))
  cairn.wait_ticks(1)
  near(shown.forward, vec3.right, 1e-6)
  equal(shown.visible, false)
  equal(hero.visible, true)
  near(hero.forward, vec3.right, 1e-6)
  near(camera.position, vec3(0, 1.8 * 0.88, 0), 0.01)
end)
