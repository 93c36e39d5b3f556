-- Level floors and walls in many pieces act as one slab does.

local LENGTH = 24

--- Each makes a floor whose top is the plane y = 0 of `frame`, from x = -0.5 to LENGTH - 0.5 and z = -1 to 1.
local floors = {}

local function tile(frame, x, z, motion, shape)
  cairn.spawn {
    position = frame.position + frame.rotation * vec3(x, -0.5, z),
    rotation = frame.rotation,
    Model = {},
    Body = { motion = motion or "static", friction = 1, shapes = { { type = shape or "box" } } },
  }
end

local function tiled(motion, shape)
  return function(frame)
    for x = 0, LENGTH - 1 do
      tile(frame, x, -0.5, motion, shape)
      tile(frame, x, 0.5, motion, shape)
    end
  end
end

floors.tiles, floors.kinematic_tiles = tiled(), tiled("kinematic")
floors.hull_tiles, floors.mesh_tiles = tiled("static", "hull"), tiled("static", "mesh")

function floors.compound(frame)
  local shapes = {}
  for x = 0, LENGTH - 1 do
    shapes[#shapes + 1] = { position = vec3(x, -0.5, 0), size = vec3(1, 1, 2) }
  end
  cairn.spawn {
    position = frame.position,
    rotation = frame.rotation,
    Body = { motion = "static", friction = 1, shapes = shapes },
  }
end

function floors.mesh(frame)
  local positions = {}
  for x = -0.5, LENGTH - 1.5 do
    for _, corner in ipairs { { 0, -1 }, { 0, 1 }, { 1, 1 }, { 0, -1 }, { 1, 1 }, { 1, -1 } } do
      positions[#positions + 1] = vec3(x + corner[1], 0, corner[2])
    end
  end
  cairn.spawn {
    position = frame.position,
    rotation = frame.rotation,
    Model = { asset = cairn.mesh.new { positions = positions } },
    Body = { motion = "static", friction = 1, shapes = { { type = "mesh" } } },
  }
end

--- `height` is that of the centre at rest. All but the ball slide, with no friction.
local movers = {
  ball = { height = 0.1, shapes = { { type = "sphere", radius = 0.1 } }, friction = 1, restitution = 0.5 },
  box = { height = 0.25, shapes = { { size = vec3(0.5) } } },
  puck = { height = 0.02, shapes = { { type = "cylinder", radius = 0.08, height = 0.04 } } },
  sledge = {
    height = 0.1,
    shapes = {
      { size = vec3(1.2, 0.2, 0.1), position = vec3(0, 0, 0.3) },
      { size = vec3(1.2, 0.2, 0.1), position = vec3(0, 0, -0.3) },
    },
  },
}

--- Sends every mover over every floor. With nothing to slow it or lift it, each keeps its speed and its height.
local function cross_all(origin, rotation, speed)
  local runs = {}
  for floor_name, make_floor in pairs(floors) do
    for name, mover in pairs(movers) do
      local frame = { position = origin + rotation * vec3(0, 0, 4 * #runs), rotation = rotation }
      make_floor(frame)
      local entity = cairn.spawn {
        position = frame.position + rotation * vec3(0.37, mover.height, 0.02),
        rotation = rotation,
        Body = {
          shapes = mover.shapes,
          friction = mover.friction or 0,
          restitution = mover.restitution or 0,
          linear_damping = 0,
          angular_damping = 0,
          can_sleep = false,
        },
      }
      runs[#runs + 1] = { name = name .. " on " .. floor_name, entity = entity, mover = mover }
    end
  end
  cairn.wait_ticks(20)
  for _, run in ipairs(runs) do
    run.entity.Body.velocity = rotation * vec3(speed, 0, 0)
    run.entity.Body.angular_velocity = rotation * vec3(0, 0, run.mover.friction and -speed / run.mover.height or 0)
  end
  for _ = 1, math.min(240, (LENGTH - 3) / speed * 60) do
    cairn.wait_ticks(1)
    for _, run in ipairs(runs) do
      local hop = (run.entity.position - origin).y - run.mover.height
      assert(hop < 0.003, ("%s hopped %.4f m"):format(run.name, hop))
    end
  end
  for _, run in ipairs(runs) do
    local off = run.entity.Body.velocity:distance(rotation * vec3(speed, 0, 0))
    assert(off < 0.02 * speed, ("%s is %.3f m/s off its course"):format(run.name, off))
  end
end

test("things cross seams slowly as they would a slab", function()
  cross_all(vec3.zero, quat.identity, 0.7)
end)

test("things cross seams at a run as they would a slab", function()
  cross_all(vec3.zero, quat.identity, 7)
end)

test("things that are swept cross seams as they would a slab", function()
  cross_all(vec3.zero, quat.identity, 30)
end)

test("things cross the seams of a turned floor far from the origin", function()
  cross_all(vec3(300, 40, -200), quat.axis_angle(vec3.up, 0.6), 5)
end)

test("barrels roll straight over a grid of tiles", function()
  local barrels = {}
  for _, radius in ipairs { 0.2, 0.3, 0.5 } do
    for speed = 2, 10 do
      local z = 4 * #barrels
      floors.tiles { position = vec3(0, 0, z), rotation = quat.identity }
      barrels[#barrels + 1] = cairn.spawn {
        position = vec3(1.13, radius, z),
        rotation = quat.axis_angle(vec3.right, math.pi / 2),
        Body = {
          shapes = { { type = "cylinder", radius = radius, height = 3 * radius } },
          angular_damping = 0,
          velocity = vec3(speed, 0, 0),
          angular_velocity = vec3(0, 0, -speed / radius),
        },
      }
    end
  end
  for _ = 1, 125 do
    cairn.wait_ticks(1)
    for index, barrel in ipairs(barrels) do
      near(barrel.position.y, barrel.Body.shapes[1].radius, 0.003)
      near(barrel.position.z, 4 * (index - 1), 0.02)
    end
  end
end)

test("a ball that is dropped on a seam bounces straight up", function()
  floors.tiles { position = vec3.zero, rotation = quat.identity }
  local ball = cairn.spawn {
    position = vec3(2.52, 1, 0.01),
    Body = { shapes = { { type = "sphere", radius = 0.1 } }, restitution = 0.8 },
  }
  cairn.wait(2)
  near(vec3(ball.position.x, 0, ball.position.z), vec3(2.52, 0, 0.01), 1e-3)
end)

test("a box slides down a wall of blocks that it is pressed to", function()
  floors.tiles { position = vec3.zero, rotation = quat.axis_angle(vec3.forward, math.pi / 2) }
  cairn.physics.gravity = vec3(-5, -4, 0)
  local box = cairn.spawn {
    position = vec3(0.25, 0, 0),
    Body = { shapes = { { size = vec3(0.5) } }, friction = 0, linear_damping = 0 },
  }
  cairn.wait(2)
  near(box.Body.velocity, vec3(0, -8, 0), 0.1)
end)

test("a ball runs up a ramp of tiles as high as its speed along the ramp takes it", function()
  local slope = math.rad(10)
  local tilt = quat.axis_angle(vec3(0, 0, 1), slope)
  floors.tiles { position = vec3(0.5 - LENGTH, 0, 0), rotation = quat.identity }
  floors.tiles { position = tilt * vec3(0.5, 0, 0), rotation = tilt }
  local shapes = { { type = "sphere", radius = 0.1 } }
  local ball = cairn.spawn {
    position = vec3(-3, 0.1, 0),
    Body = { shapes = shapes, friction = 0, linear_damping = 0, velocity = vec3(6, 0, 0) },
  }
  local top = 0
  for _ = 1, 270 do
    cairn.wait_ticks(1)
    top = math.max(top, ball.position.y)
  end
  near(top, 0.1 + (6 * math.cos(slope)) ^ 2 / (2 * -cairn.physics.gravity.y), 0.03)
end)

test("a fast ball that slides over tiles is stopped by a thin wall", function()
  floors.tiles { position = vec3.zero, rotation = quat.identity }
  cairn.spawn { position = vec3(10, 0.5, 0), scale = vec3(0.02, 1, 2), Body = { motion = "static" } }
  local shapes = { { type = "sphere", radius = 0.1 } }
  local ball =
    cairn.spawn { position = vec3(0, 0.1, 0), Body = { shapes = shapes, friction = 0, velocity = vec3(100, 0, 0) } }
  cairn.wait(0.5)
  near(ball.position, vec3(9.89, 0.1, 0), 0.005)
end)

test("a real step and the end of the floor still count", function()
  floors.tiles { position = vec3.zero, rotation = quat.identity }
  cairn.spawn { position = vec3(4, -0.47, 0), scale = vec3(1, 1, 2), Body = { motion = "static" } }
  local function slide(x)
    local shapes = { { size = vec3(0.5) } }
    return cairn.spawn { position = vec3(x, 0.25, 0), Body = { shapes = shapes, friction = 0, velocity = vec3.right } }
  end
  local stopped, fallen = slide(2), slide(LENGTH - 2)
  cairn.wait(3)
  assert(stopped.position.x < 3.27, "it passed a step of 3 cm")
  assert(fallen.position.y < -1, "it did not fall off the end")
end)

test("a character keeps its pace and its height over tiles", function()
  floors.tiles { position = vec3.zero, rotation = quat.identity }
  local walker = cairn.spawn { position = vec3(0, 0, 0), Character = {} }
  cairn.wait_ticks(10)
  local start = walker.position
  for _ = 1, 120 do
    walker.Character.desired_velocity = vec3(4, 0, 0)
    cairn.wait_ticks(1)
    near(walker.position.y, start.y, 0.002)
  end
  near(walker.position.x - start.x, 8, 0.08)
end)

test("a ball of any size and mass rolls down a slope at five sevenths of a slider's pace", function()
  local slope = math.rad(20)
  local tilt = quat.axis_angle(vec3(0, 0, 1), slope)
  local slab = { size = vec3(20, 1, 20), position = vec3(0, -0.5, 0) }
  cairn.spawn { rotation = tilt, Body = { motion = "static", friction = 1, shapes = { slab } } }
  local balls = {}
  for index, ball in ipairs { { 0.002, 0.001 }, { 0.008, 0.005 }, { 0.008, 1 }, { 0.02, 0.0027 }, { 0.5, 100 } } do
    local shapes = { { type = "sphere", radius = ball[1] } }
    balls[index] = cairn.spawn {
      position = tilt * vec3(0, ball[1], index),
      Body = { mass = ball[2], friction = 1, linear_damping = 0, angular_damping = 0, shapes = shapes },
    }
  end
  -- Timers run before physics, so the first tick's wait ends before any step.
  cairn.wait_ticks(61)
  for _, ball in ipairs(balls) do
    local speed = 5 / 7 * -cairn.physics.gravity.y * math.sin(slope)
    near(ball.Body.velocity:length(), speed, 0.03)
    near(ball.Body.angular_velocity.z * ball.Body.shapes[1].radius, speed, 0.03)
  end
end)
