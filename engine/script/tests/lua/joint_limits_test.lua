-- Joints' limits hold at any place and any speed.

local function door(place, joint)
  local shapes = { { size = vec3(1, 2, 0.1), position = vec3(0.5, 0, 0) } }
  return cairn.spawn {
    position = vec3(5 * place, 0, 0),
    Body = { mass = 20, gravity_scale = 0, angular_damping = 0, linear_damping = 0, shapes = shapes },
    Joint = joint,
  }
end

local function swing(entity, spin)
  entity.Body.angular_velocity, entity.Body.velocity = vec3(0, spin, 0), vec3(0, 0, -0.5 * spin)
end

--- Steps, and returns the degrees that each entity has turned about Y: the final, minimum and maximum angle.
local function follow(entities, ticks)
  local turns = {}
  for _ = 1, ticks do
    cairn.wait_ticks(1)
    for index, entity in ipairs(entities) do
      local turn = turns[index] or { last = 0, least = 0, most = 0 }
      local angle = math.deg(math.atan2(-entity.right.z, entity.right.x))
      turn.last = turn.last + (angle - turn.last + 180) % 360 - 180
      turn.least, turn.most = math.min(turn.least, turn.last), math.max(turn.most, turn.last)
      turns[index] = turn
    end
  end
  return turns
end

local RANGES = { { 0, 110 }, { 0, 180 }, { -180, 0 }, { -90, 180 }, { -175, 175 }, { -179, 179 }, { -180, 180 } }

test("a door halts at its stop wherever that is", function()
  local doors, stops = {}, {}
  for _, limits in ipairs(RANGES) do
    for _, spin in ipairs { 3, -3, 20, -20 } do
      doors[#doors + 1] = door(#doors, { type = "hinge", limits_degrees = limits })
      swing(doors[#doors], spin)
      stops[#doors] = { at = limits[spin > 0 and 2 or 1], limits = limits }
    end
  end
  for index, turn in ipairs(follow(doors, 120)) do
    local stop = stops[index]
    assert(turn.least > stop.limits[1] - 1 and turn.most < stop.limits[2] + 1, "it passed a stop at " .. stop.at)
    near(stop.at == stop.limits[2] and turn.most or turn.least, stop.at, 1)
  end
end)

test("a cone's twist halts at its stop wherever that is", function()
  local rods = {}
  for index, limits in ipairs(RANGES) do
    rods[index] = cairn.spawn {
      position = vec3(5 * index, 0, 0),
      Body = { gravity_scale = 0, angular_damping = 0, angular_velocity = vec3(0, 15, 0) },
      Joint = { type = "cone", limits_degrees = limits },
    }
  end
  for index, turn in ipairs(follow(rods, 90)) do
    near(turn.most, RANGES[index][2], 1)
  end
end)

test("a hinge with no limits turns freely", function()
  local wheel = cairn.spawn {
    Body = { gravity_scale = 0, angular_damping = 0, angular_velocity = vec3(0, 2 * math.pi, 0) },
    Joint = { type = "hinge" },
  }
  near(follow({ wheel }, 181)[1].last, 3 * 360, 1)
end)

test("a motor stalls at a stop, and goes round the way that is open", function()
  local driven = door(0, { type = "hinge", limits_degrees = { -178, 178 }, motor_speed = 8 })
  local servo = door(1, { type = "hinge", limits_degrees = { -170, 170 }, motor_target = math.rad(160) })
  near(follow({ driven, servo }, 120)[1].most, 178, 1)
  near(math.deg(servo.Joint.angle), 160, 1)
  servo.Joint.motor_target = math.rad(-160)
  cairn.wait(3)
  near(math.deg(servo.Joint.angle), -160, 1)
end)

test("a door that is pressed to a stop at 180 degrees stays there through a restore", function()
  local pressed = door(0, { type = "hinge", limits_degrees = { -180, 180 }, motor_speed = 4, motor_strength = 200 })
  cairn.wait(2)
  cairn.part("Witness").on_load = function()
    near(math.deg(pressed.Joint.angle), 180, 1)
    pressed.Joint.motor_speed = -4
    cairn.after(0.5, function()
      assert(math.deg(pressed.Joint.angle) < 120 and pressed.Joint.angle > 0, "it left the stop the wrong way")
      print("finished")
      cairn.quit()
    end)
  end
  cairn.spawn { Witness = {} }
  local snapshot = cairn.snapshot()
  cairn.wait_ticks(2)
  cairn.restore(snapshot)
  cairn.wait(10)
  error("the snapshot was not restored")
end)

test("a slider and a rope are not overrun at speed", function()
  local function shot(place, joint)
    return cairn.spawn {
      position = vec3(5 * place, 0, 0),
      Body = { gravity_scale = 0, velocity = vec3(0, 50, 0) },
      Joint = joint,
    }
  end
  local bolt = shot(0, { type = "slider", limits = { -1, 1 } })
  local weight = shot(1, { type = "distance", other_anchor = vec3(5, 0, 0), limits = { 0, 2 } })
  local most_bolt, most_weight = 0, 0
  for _ = 1, 30 do
    cairn.wait_ticks(1)
    most_bolt, most_weight = math.max(most_bolt, bolt.position.y), math.max(most_weight, weight.position.y)
  end
  near(most_bolt, 1, 0.005)
  near(most_weight, 2, 0.005)
end)

test("a cone's lean is not overrun at speed", function()
  for index, degrees in ipairs { 30, 90, 170 } do
    local limb = cairn.spawn {
      position = vec3(5 * index, 0, 0),
      Body = { gravity_scale = 0, angular_damping = 0, angular_velocity = vec3(12, 0, 0) },
      Joint = { type = "cone", swing_degrees = degrees },
    }
    local most = 0
    for _ = 1, 40 do
      cairn.wait_ticks(1)
      most = math.max(most, math.deg(limb.up:angle_to(vec3.up)))
    end
    near(most, degrees, 1)
  end
end)
