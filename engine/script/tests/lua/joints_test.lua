local G = 9.81
local Z = vec3(0, 0, 1)

local function bob(position, joint, mass)
  local fields = { shapes = { { type = "sphere", radius = 0.05 } }, mass = mass, angular_damping = 0 }
  return cairn.spawn { name = "bob", position = position, Body = fields, Joint = joint }
end

local function box(position, joint, name)
  return cairn.spawn { name = name or "box", position = position, Body = {}, Joint = joint }
end

--- The mean time between every other crossing of zero.
local function period_of(read, swings)
  local crossings, last = {}, read()
  while #crossings < 2 * swings + 1 do
    cairn.wait_ticks(1)
    local now = read()
    if now * last < 0 then
      table.insert(crossings, cairn.time.seconds - cairn.time.dt * now / (now - last))
    end
    last = now
  end
  return (crossings[#crossings] - crossings[1]) / swings
end

test("a pendulum's period is 2 pi sqrt(L / g)", function()
  local length, angle = 2, 0.1
  local arm = vec3(math.sin(angle), -math.cos(angle), 0) * length
  for _, joint in ipairs {
    { type = "hinge", anchor = -arm, axis = Z },
    { type = "ball", anchor = -arm },
    { type = "distance", other_anchor = vec3.zero },
  } do
    local weight = bob(arm, joint)
    local period = period_of(function()
      return weight.position.x
    end, 3)
    near(period, 2 * math.pi * math.sqrt(length / G) * (1 + angle ^ 2 / 16), 0.003)
    near(weight.position:length(), length, 1e-3)
    weight:destroy()
  end
end)

test("a spring swings at its frequency", function()
  cairn.physics.gravity = vec3.zero
  local spring = { type = "distance", other_anchor = vec3.zero, spring_frequency = 0.5, spring_damping = 0 }
  local weight = bob(vec3(2, 0, 0), spring, 7)
  weight.Body.velocity = vec3(1, 0, 0)
  cairn.wait_ticks(2)
  local period = period_of(function()
    return weight.Joint.distance - 2
  end, 2)
  near(period, 2, 0.01)
end)

test("a fixed joint carries its load, and reports it", function()
  local beam = box(vec3(2, 0, 0), { anchor = vec3(-2, 0, 0) })
  local load = box(vec3(3, 0, 0), { other = beam })
  cairn.wait(0.4)
  near(load.position, vec3(3, 0, 0), 0.01)
  near(beam.Joint.force, 2 * G, 0.2)
  near(beam.Joint.torque, (2 + 3) * G, 0.5)
end)

test("a hinge stops at its limit, and its motor turns it", function()
  local door = box(vec3(1, 0, 0), { type = "hinge", anchor = vec3(-1, 0, 0), axis = Z, limits_degrees = { -30, 90 } })
  local hinge = door.Joint
  cairn.wait(2)
  near(hinge.angle, math.rad(-30), 0.01)
  near(door.position, vec3(math.sqrt(0.75), -0.5, 0), 0.01)
  hinge.motor_speed = 0.5
  cairn.wait(1)
  near(hinge.angle, math.rad(-30) + 0.5, 0.01)
  fails("set the other to nil first", function()
    hinge.motor_target = 1
  end)
  hinge.motor_speed = nil
  hinge.motor_target = math.pi / 2
  cairn.wait(1.5)
  near(door.position, vec3(0, 1, 0), 0.01)
end)

test("a slider's motor lifts only what it is strong enough for", function()
  local lift = { type = "slider", limits = { -1, 2 }, motor_speed = 1 }
  lift.motor_strength = G * 1.5
  local strong = box(vec3.zero, lift)
  lift.motor_strength = G * 0.9
  local weak = box(vec3(3, 0, 0), lift)
  local stuck = box(vec3(6, 0, 0), { type = "slider", friction = G * 1.1 })
  strong.Body:apply_impulse(vec3(5, 0, 5), vec3(0, 0.5, 0))
  cairn.wait(3)
  near(strong.position, vec3(0, 2, 0), 0.01)
  near(strong.rotation, quat.identity, 0.01)
  near(weak.Joint.distance, -1, 0.01)
  near(stuck.Joint.distance, 0, 0.001)
end)

test("a rope is slack until it is taut", function()
  cairn.wait_ticks(1)
  local weight = bob(vec3(0, -1, 0), { type = "distance", other_anchor = vec3.zero, limits = { 0, 3 } }, 2)
  cairn.wait(0.5)
  equal(weight.Joint.force, 0)
  near(weight.Body.velocity.y, -G / 2, 0.01)
  cairn.wait(0.5)
  near(weight.position.y, -3, 0.01)
  near(weight.Joint.force, 2 * G, 0.1)
end)

test("a cone lets its axis lean only so far", function()
  local limb = box(vec3(1, 0, 0), { type = "cone", anchor = vec3(-1, 0, 0), axis = vec3.right, swing_degrees = 20 })
  limb.Joint.limits_degrees = { -10, 15 }
  for _ = 1, 90 do
    limb.Body:apply_torque(limb.position * 0.5)
    cairn.wait_ticks(1)
  end
  near(limb.position:angle_to(vec3.right), math.rad(20), 0.01)
  near(limb.Joint.angle, math.rad(15), 0.01)
end)

test("a joint breaks above its break force, notifies all three entities, and can be repaired", function()
  local heard = {}
  local Ear = cairn.part("Ear")
  function Ear:on_joint_break(joint)
    table.insert(heard, self.entity.name .. ":" .. joint.name)
  end
  local hook = cairn.spawn { name = "hook", Body = { motion = "static" }, Ear = {} }
  local weight = cairn.spawn { name = "weight", position = vec3(0, -2, 0), Body = { mass = 10 }, Ear = {} }
  local rope =
    cairn.spawn { name = "rope", parent = weight, Joint = { other = hook, break_force = 10.5 * G }, Ear = {} }
  cairn.wait(1)
  equal(rope.Joint.broken, false)
  weight.Body.mass = 11
  cairn.wait(0.5)
  listed(heard, "rope:rope weight:rope hook:rope")
  near(weight.Body.velocity.y, -G / 2, 0.2)

  local caught = weight.position
  rope.Joint.break_force = nil
  rope.Joint.broken = false
  cairn.wait(0.5)
  near(weight.position, caught, 0.01)
end)

test("joined bodies pass through each other unless they collide", function()
  local function rail(x, collide)
    local base = cairn.spawn { position = vec3(x, 0, 0), Body = { motion = "static" } }
    return box(vec3(x, 2, 0), { type = "slider", other = base, limits = { -3, 0 }, collide = collide })
  end
  local through, onto = rail(0, false), rail(5, true)
  cairn.wait(2)
  near(through.position.y, -1, 0.01)
  near(onto.position.y, 1, 0.01)
end)

test("a joint survives changes to its bodies, and breaks when one is removed", function()
  local parts = cairn.spawn {
    children = {
      { name = "lower", position = vec3(0, -4, 0), Body = {}, Joint = { type = "ball", other = "upper" } },
      { name = "upper", position = vec3(0, -2, 0), Body = {}, Joint = { type = "ball", anchor = vec3(0, 2, 0) } },
    },
  }
  local lower, upper = cairn.find("lower"), cairn.find("upper")
  local copy = parts:clone()
  copy.position = vec3(9, 0, 0)
  cairn.wait(1)
  upper.Body.shapes = { { position = vec3(0, -0.3, 0) } }
  lower.Body.motion = "kinematic"
  cairn.wait_ticks(2)
  lower.Body.motion = "dynamic"
  cairn.wait(1)
  near(lower.position, vec3(0, -4, 0), 0.01)

  upper:destroy()
  cairn.wait(1)
  equal(lower.Joint.broken, true)
  near(lower.Body.velocity.y, -G, 0.4)
  near(copy.children[1].world_position, vec3(9, -4, 0), 0.01)
  fails("Joint.broken.other: that entity was destroyed", function()
    lower.Joint.broken = false
  end)
end)

test("impossible joints give errors that name them", function()
  local wall, ghost = cairn.spawn { name = "wall", Body = { motion = "static" } }, cairn.spawn { name = "ghost" }
  for _, case in ipairs {
    { '.other: entity "ghost" has no Body', { other = ghost } },
    { ': it cannot join entity "gate" to itself', { other = "gate" } },
    { ': neither of its ends can move: entity "wall" is static, and so is the world', { body = wall } },
    { ".axis: must not be zero", { type = "hinge", axis = vec3.zero } },
    { ".limits: a hinge joint has none; it is for: slider, distance", { type = "hinge", limits = { 0, 1 } } },
    { ".motor_speed: a ball joint has none", { type = "ball", motor_speed = 1 } },
    { ".limits_degrees: the lower comes first", { type = "hinge", limits_degrees = { 10, -10 } } },
    { ".limits: must include 0", { type = "slider", limits = { 1, 2 } } },
    { ".limits: a distance cannot be negative", { type = "distance", other = wall, limits = { -1, 2 } } },
    { ": a distance joint needs an `other`", { type = "distance" } },
    { ".break_force: must be at least 0", { break_force = -1 } },
    { ".anchor: must be finite", { anchor = { 0 / 0, 0, 0 } } },
  } do
    fails('entity "gate": Joint' .. case[1], box, vec3.zero, case[2], "gate")
  end
  fails('entity "loose": Joint: there is no Body', cairn.spawn, { name = "loose", Joint = {} })
end)
