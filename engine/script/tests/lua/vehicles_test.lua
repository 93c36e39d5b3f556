local wait = cairn.wait_ticks

local function plain(friction)
  local entity = block(vec3(0, -1, 0), vec3(4000, 2, 4000))
  entity.Body.friction = friction or 0.5
  return entity
end

local BODIES = {
  car = { 1400, vec3(1.8, 0.7, 4.2) },
  tracked = { 12000, vec3(3, 1, 6) },
  motorcycle = { 240, vec3(0.4, 0.6, 2) },
}

local function vehicle(fields, position, velocity)
  local mass, size = unpack(BODIES[fields.type or "car"])
  return cairn.spawn {
    position = position or vec3(0, size.y / 2 + size.z * 0.12, 0),
    Body = { mass = mass, shapes = { { size = size } }, velocity = velocity or vec3.zero },
    Vehicle = fields,
  }
end

--- Waits, and returns the most that the entity has tilted, in degrees.
local function worst_tilt(entity, ticks)
  local least = 1
  for _ = 1, ticks do
    wait()
    least = math.min(least, entity.up.y)
  end
  return math.deg(math.acos(math.min(least, 1)))
end

test("a car stands level on its springs, which share its weight, and falls asleep", function()
  plain()
  local car = vehicle {}
  wait(240)
  near(car.up, vec3.up, 0.002)
  for number, wheel in ipairs(car.Vehicle.wheels) do
    near(car.position.y + wheel.position.y, wheel.radius, 0.02)
    equal(car.Vehicle:wheel(number).ground.name, "block")
  end
  equal(car.Body.sleeping, true)
  car.Vehicle.throttle = 0.01
  wait(5)
  near(car.Vehicle:wheel(1).load, 1400 * 9.81 / 4, 100)
end)

test("braking distance follows from friction", function()
  for _, friction in ipairs { 0.05, 0.2, 0.5 } do
    local road = plain(friction)
    local car = vehicle({}, vec3(0, 0.73, 0), vec3(0, 0, -25))
    wait(30)
    local start, speed = car.position, car.Vehicle.speed
    car.Vehicle.brake = 1
    wait(600)
    local expected = speed ^ 2 / (2 * math.sqrt(2.4 * friction) * 9.81)
    near(start.z - car.position.z, expected, 0.05 * expected)
    near(car.position.x, 0, 0.3)
    car:destroy()
    road:destroy()
  end
end)

test("a car goes up through its gears to its top speed, brakes, and reverses", function()
  plain()
  local car = vehicle({ throttle = 1, top_speed = 40 }, vec3(0, 0.8, 1800))
  wait(600)
  assert(car.Vehicle.speed > 27, car.Vehicle.speed)
  wait(1200)
  near(car.Vehicle.speed, 40, 1.5)
  equal(car.Vehicle.gear, 5)
  near(car.position.x, 0, 5)
  car.Vehicle.throttle = -1
  wait(480)
  equal(car.Vehicle.gear, -1)
  assert(car.Vehicle.speed < -5, car.Vehicle.speed)
end)

test("a car turns right for positive steering, and stays upright in a slalom at any speed", function()
  plain(1)
  local car = vehicle { throttle = 0.3, steering = 1 }
  wait(120)
  assert(car.forward.x > 0.2 and car.Vehicle:wheel(1).steering > 0)
  car.Vehicle.throttle = 1
  for turn = 1, 30 do
    car.Vehicle.steering = turn % 2 * 2 - 1
    car.Vehicle.handbrake = turn % 10 == 0
    assert(worst_tilt(car, 55) < 15)
  end
end)

test("the handbrake makes the tail slide, which slip reports", function()
  plain()
  local car = vehicle({}, vec3(0, 0.73, 0), vec3(0, 0, -18))
  wait(30)
  assert(car.Vehicle.slip < 0.3, car.Vehicle.slip)
  car.Vehicle.steering, car.Vehicle.handbrake = 1, true
  wait(60)
  assert(car.Vehicle:wheel(4).slip > 5)
  assert(car.forward:dot(car.Body.velocity:normalized()) < 0.95)
end)

test("a parked car does not creep down a slope, and can climb it", function()
  local hill = plain()
  hill.rotation = quat.euler(math.rad(25), 0)
  local car = vehicle({}, vec3(0, 1.1, 0))
  car.rotation = hill.rotation
  wait(180)
  local start = car.position
  wait(600)
  near(car.position, start, 0.01)
  car.Vehicle.throttle = 1
  wait(300)
  assert(car.position.y > start.y + 5, car.position.y)
end)

test("a kerb at 200 km/h does not throw a car over", function()
  plain()
  block(vec3(1, 0, -60), vec3(1.5, 0.24, 20))
  local car = vehicle({ throttle = 1, top_speed = 60 }, vec3(0, 0.73, 0), vec3(0, 0, -55))
  assert(worst_tilt(car, 300) < 20)
  assert(car.Vehicle.speed > 50 and car.Vehicle.grounded, car.Vehicle.speed)
end)

test("a parked car goes with a ferry, and falls when that is taken away", function()
  local ferry = block(vec3(0, -1, 0), vec3(10, 2, 20), "kinematic")
  local car = vehicle {}
  wait(200)
  ferry.Body.velocity = vec3(1, 0, 2)
  wait(600)
  near((car.position - ferry.position) * vec3(1, 0, 1), vec3.zero, 0.6)
  near(car.Vehicle.speed, 0, 0.01)
  ferry.Body.velocity = vec3.zero
  wait(300)
  ferry:destroy()
  wait(90)
  assert(car.position.y < -3)
end)

test("tracks turn on the spot, and drive straight", function()
  plain()
  local tank = vehicle { type = "tracked" }
  wait(60)
  tank.Vehicle.steering = 1
  wait(60)
  assert(tank.Body.angular_velocity.y < -0.4 and tank.Body.angular_velocity.y > -1.5, tank.Body.angular_velocity.y)
  near(tank.position * vec3(1, 0, 1), vec3.zero, 0.5)
  tank.Vehicle.steering = 0
  wait(90)
  local heading = tank.forward
  tank.Vehicle.throttle = 1
  wait(600)
  near(tank.Vehicle.speed, 16, 1.5)
  near(tank.forward, heading, 0.1)
  tank.Vehicle.steering = -1
  wait(60)
  assert(tank.Body.angular_velocity.y > 0.15, tank.Body.angular_velocity.y)
end)

test("a motorcycle stands, leans into its turns and never falls", function()
  plain()
  local bike = vehicle { type = "motorcycle" }
  assert(worst_tilt(bike, 120) < 2)
  bike.Vehicle.throttle = 1
  assert(worst_tilt(bike, 180) < 25)
  assert(bike.Vehicle.speed > 12, bike.Vehicle.speed)
  for turn = 1, 12 do
    local side = turn % 2 * 2 - 1
    bike.Vehicle.steering, bike.Vehicle.throttle = side, turn < 8 and 0.6 or 0
    assert(worst_tilt(bike, 120) < 55)
    assert(bike.right.y * side < -0.1 and bike.Body.angular_velocity.y * side < 0)
  end
end)

test("wheels that are children roll, steer and stay on the ground", function()
  plain()
  local car =
    cairn.spawn { position = vec3(0, 0.8, 0), Body = { mass = 900, shapes = { { size = vec3(1.6, 0.5, 3) } } } }
  local wheels = {}
  for index = 0, 3 do
    local place = vec3(index % 2 * 1.6 - 0.8, -0.3, index < 2 and -1.1 or 1.1)
    wheels[index + 1] = { entity = cairn.spawn { parent = car, position = place }, radius = 0.4 }
  end
  car:add_part("Vehicle", { wheels = wheels, throttle = 0.2, steering = 0.5 })
  wait(240)
  near(car.Vehicle:wheel(3).spin * 0.4, car.Vehicle.speed, 0.15 * car.Vehicle.speed)
  near(wheels[1].entity.world_position.y, 0.4, 0.03)
  assert(wheels[1].entity.right:dot(car.forward) < -0.05)
  near(wheels[3].entity.right, car.right, 1e-6)
end)

test("the ready controller drives it from the keys", function()
  plain()
  local car = vehicle {}
  car:add_part("VehicleController")
  local camera = cairn.spawn { Camera = {}, VehicleCamera = { target = car } }
  cairn.test.hold("w", true)
  wait(180)
  assert(car.Vehicle.speed > 8)
  assert((camera.position - car.position):dot(car.forward) < -5)
end)

test("a vehicle with no body, or with wheels that it cannot stand on, is refused", function()
  fails("needs a Body", cairn.spawn, { Vehicle = {} })
  fails("all in one line", vehicle, { wheels = { { position = vec3(0, 0, 1) }, { position = vec3(0, 0, -1) } } })
  fails("needs a Model", vehicle, { wheels = { { node = "front" }, { node = "back" } } })
end)

test("a car shoves a character without stopping, and both hear of it", function()
  plain()
  local hits = 0
  local Victim = cairn.part("Victim")
  function Victim:on_collision_enter(other)
    hits = hits + (other.Vehicle and 1 or 0)
  end
  local walker = cairn.spawn { position = vec3(0, 0, -15), Character = {}, Victim = {} }
  local car = vehicle({}, vec3(0, 0.73, 0), vec3(0, 0, -15))
  wait(90)
  assert(hits > 0 and car.Vehicle.speed > 12, car.Vehicle.speed)
  assert(walker.position.z < car.position.z - 2 and walker.position.y > -0.01, tostring(walker.position))
end)

test("a car with unseen wheels can become a motorcycle", function()
  plain()
  local car = vehicle {}
  car.Vehicle.type = "motorcycle"
  equal(#car.Vehicle.wheels, 2)
end)

test("a character that is switched off leaves its floor, its trigger and its water within the tick", function()
  local heard = {}
  local Ear = cairn.part("Ear")
  for _, event in ipairs { "collision", "trigger", "water" } do
    Ear["on_" .. event .. "_exit"] = function()
      table.insert(heard, event)
    end
  end
  plain()
  cairn.spawn { position = vec3(0, 0.5, 0), Water = {}, Trigger = {} }
  local rider = cairn.spawn { Character = {}, Ear = {} }
  wait(20)
  rider.Character.enabled = false
  wait()
  listed(heard, "water collision trigger")
end)

test("a body that starts asleep hangs until it is hit", function()
  local apple = cairn.spawn { position = vec3(0, 5, 0), Body = { start_asleep = true } }
  wait(60)
  equal(apple.position, vec3(0, 5, 0))
  cairn.spawn { position = vec3(0, 7, 0), Body = {} }
  wait(90)
  assert(apple.position.y < 3)
end)

test("a car whose wheels' entities have come off is cloned, and leaves them alone", function()
  plain()
  local children, wheels = {}, {}
  for index = 1, 4 do
    children[index] = { name = "wheel" .. index, position = vec3(index % 2 * 2 - 1, -0.4, index > 2 and 1.4 or -1.4) }
    wheels[index] = { entity = "wheel" .. index }
  end
  local car = cairn.spawn {
    position = vec3(0, 1, 0),
    Body = { mass = 1400, shapes = { { size = vec3(1.8, 0.6, 4) } } },
    Vehicle = { wheels = wheels, throttle = 1 },
    children = children,
  }
  wait(30)
  car:find("wheel1"):destroy()
  local loose = car:find("wheel2")
  loose.parent, loose.position = nil, vec3(9, 0, 0)
  wait(30)
  equal(#car:clone().Vehicle.wheels, 4)
  equal(loose.position, vec3(9, 0, 0))
end)
