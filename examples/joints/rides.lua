-- Each ride shows a type of joint. An anchor is in its entity's space, so on a scaled unit shape 0.5 is an end.

local rides = {}

local X, Z = vec3.right, vec3(0, 0, 1)
local STEEL, WOOD, RED, YELLOW, TEAL, BLUE = "#566277", "#b9814a", "#e5584a", "#f5c242", "#2fb5a8", "#4a86e8"

--- A solid whose model matches its collider. With no mass it is static.
---@param type string
---@param position vec3
---@param scale vec3
---@param color string
---@param mass number?
---@param joint table?
---@return Entity
local function solid(type, position, scale, color, mass, joint)
  return cairn.spawn {
    position = position,
    scale = scale,
    tags = { "ride" },
    Model = { asset = "core:" .. type, material = { color = color, roughness = 0.55 } },
    Body = { shapes = { { type = type } }, motion = mass and "dynamic" or "static", mass = mass },
    Joint = joint,
  }
end

--- Two posts and a beam between them.
---@param top vec3
---@param span vec3
local function gantry(top, span)
  solid("box", top, span + vec3(0.3), STEEL)
  for _, side in ipairs { -0.5, 0.5 } do
    solid("box", top * vec3(1, 0.5, 1) + span * side, vec3(0.25, top.y, 0.25), STEEL)
  end
end

--- A distance joint that is drawn.
---@param joint table
local function cord(joint)
  joint.type = "distance"
  cairn.spawn { parent = joint.body, Joint = joint, Cord = {} }
end

--- A ball on a rope, released towards a wall of bricks that breakable fixed joints hold together.
---@param base vec3
function rides.wrecking_ball(base)
  local hook = base + vec3(0, 7, 0)
  gantry(hook, Z * 5)
  local ball = solid("sphere", hook + vec3(-4.9, -2, 0), vec3(1.4), "#2b303b", 250)
  ball.name = "wrecking ball"
  cord { body = ball, other_anchor = hook, limits = { 0, 5.3 } }

  for column = -2, 2 do
    local below
    for row = 0, 5 do
      local place = base + vec3(1.2, 0.3 + row * 0.6, column * 0.82)
      local mortar =
        { other = below, anchor = vec3(0, -0.5, 0), break_force = 2500, break_torque = 900, collide = true }
      below = solid("box", place, vec3(0.45, 0.59, 0.8), (row + column) % 2 == 0 and RED or "#f08a6c", 6, mortar)
      below.name = "brick"
    end
  end
end

--- A hinge with a motor.
---@param base vec3
function rides.windmill(base)
  solid("cone", base + vec3(0, 3, 0), vec3(1.8, 6, 1.8), "#f1ead8")
  local shapes, children =
    {}, { { scale = vec3(0.7), Model = { asset = "core:sphere", material = { color = STEEL } } } }
  for index, color in ipairs { RED, YELLOW, TEAL, BLUE } do
    local rotation = quat.axis_angle(Z, index * math.pi / 2)
    local position, size = rotation * vec3(0.25, 1.7, 0), vec3(0.7, 2.8, 0.12)
    shapes[index] = { position = position, rotation = rotation, size = size }
    table.insert(
      children,
      { position = position, rotation = rotation, scale = size, Model = { material = { color = color } } }
    )
  end
  cairn.spawn {
    name = "sails",
    position = base + vec3(0, 4.8, 0.95),
    tags = { "ride" },
    Body = { shapes = shapes, mass = 40 },
    Joint = { type = "hinge", axis = Z, motor_speed = -1.2, motor_strength = 1500 },
    children = children,
  }
end

--- Planks hinged to each other, in a curve that is already slack.
---@param middle vec3
function rides.bridge(middle)
  local count, pitch = 10, 0.6
  ---@param index number
  local function point(index)
    local along = index / count - 0.5
    return middle + vec3(along * count * pitch, 2 * along * along - 0.5, 0)
  end
  local previous
  for index = 1, count do
    local from, to = point(index - 1), point(index)
    local hinge = { type = "hinge", other = previous, anchor = -X / 2 * 1.15, axis = Z, break_force = 9000 }
    previous = solid("box", (from + to) / 2, vec3(from:distance(to) / 1.15, 0.12, 2), WOOD, 8, hinge)
    previous.rotation = quat.between(X, to - from)
    previous.name, previous.Body.angular_damping = "plank", 2
  end
  -- An entity has one Joint, so the last plank's second joint goes on a child.
  cairn.spawn { parent = previous, position = X / 2 * 1.15, Joint = { type = "hinge", axis = Z, break_force = 9000 } }
  for _, side in ipairs { -1, 1 } do
    solid("box", middle * vec3(1, 0.5, 1) + X * side * (count * pitch / 2 + 0.5), vec3(0.9, middle.y, 2.2), STEEL)
  end
end

--- A slider whose motor a Piston reverses, with a ball to toss.
---@param base vec3
function rides.piston(base)
  solid("cylinder", base + vec3(0, 0.4, 0), vec3(0.9, 0.8, 0.9), STEEL)
  local slider = { type = "slider", limits = { 0, 0.75 }, motor_target = 0, motor_strength = 4000 }
  local head = solid("cylinder", base + vec3(0, 0.95, 0), vec3(1.8, 0.2, 1.8), YELLOW, 20, slider)
  head:add_part("Piston", {})
  cairn.spawn {
    parent = head,
    position = vec3(0, -2.5, 0),
    scale = vec3(0.2, 4.5, 0.2),
    Model = { asset = "core:cylinder" },
  }
  solid("sphere", base + vec3(0, 1.5, 0), vec3(0.9), BLUE, 2)
end

--- A chain of ball joints, and a weight on a spring.
---@param top vec3
function rides.danglers(top)
  gantry(top, X * 3.4)
  local previous
  for index = 1, 8 do
    local joint = { type = "ball", other = previous, anchor = vec3(0, 0, -0.55) }
    previous = solid(
      "sphere",
      top + vec3(-0.7, -0.15, (index - 0.45) * 0.4),
      vec3(0.36),
      index % 2 == 0 and RED or "#f1ead8",
      1,
      joint
    )
    previous.Body.linear_damping = 0.15
  end
  local weight = solid("box", top + vec3(0.7, -0.9, 0), vec3(0.7), TEAL, 5)
  cord {
    body = weight,
    anchor = vec3(0, 0.5, 0),
    other_anchor = top + X * 0.7,
    limits = { 0, 1.2 },
    spring_frequency = 0.6,
    spring_damping = 0.01,
  }
end

--- Cones for the neck, shoulders and hips, and hinges for the elbows and knees.
---@param hips vec3
---@return Entity
function rides.doll(hips)
  local shirt, skin = ({ RED, YELLOW, TEAL })[math.random(3)], "#f0c8a0"
  local torso = solid("box", hips + vec3(0, 0.38, 0), vec3(0.52, 0.72, 0.28), shirt, 14)
  local function cone(anchor, axis, swing)
    local twist = { -30, 30 }
    return {
      type = "cone",
      other = torso,
      anchor = anchor,
      axis = axis,
      swing_degrees = swing,
      limits_degrees = twist,
      friction = 1,
    }
  end
  solid("sphere", hips + vec3(0, 0.96, 0), vec3(0.4), skin, 3, cone(-vec3.up / 2, vec3.up, 35))
  for _, side in ipairs { -1, 1 } do
    for _, limb in ipairs {
      { at = vec3(0.38 * side, 0.5, 0), size = 0.2, swing = 110, bend = { -130, 0 }, colors = { shirt, skin } },
      { at = vec3(0.14 * side, -0.22, 0), size = 0.24, swing = 65, bend = { 0, 130 }, colors = { BLUE, BLUE } },
    } do
      local upper =
        solid("capsule", hips + limb.at, vec3(limb.size), limb.colors[1], 3, cone(vec3.up * 0.8, vec3.up, limb.swing))
      local hinge =
        { type = "hinge", other = upper, anchor = vec3.up * 0.9, axis = X, limits_degrees = limb.bend, friction = 0.5 }
      solid("capsule", upper.position - vec3.up * (1.8 * limb.size), vec3(limb.size), limb.colors[2], 2, hinge)
    end
  end
  torso.name = "doll"
  torso.Body.angular_velocity = vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * 14
  return torso
end

--- Four wheels on hinges with motors. It faces -X.
---@param base vec3
function rides.buggy(base)
  local body = solid("box", base + vec3(0, 0.6, 0), vec3(2.2, 0.4, 1.3), RED, 120)
  cairn.spawn {
    parent = body,
    position = vec3(0.12, 0.9, 0),
    scale = vec3(0.45, 0.9, 0.8),
    Model = { material = { color = "#cfe6f5", roughness = 0.2 } },
  }
  local wheels = {}
  for _, corner in ipairs { vec3(-1, 0, 1), vec3(1, 0, 1), vec3(-1, 0, -1), vec3(1, 0, -1) } do
    local axle = { type = "hinge", other = body, motor_speed = 0, motor_strength = 260 }
    local wheel =
      solid("cylinder", base + corner * vec3(0.7, 0, 0.9) + vec3(0, 0.45, 0), vec3(0.9, 0.35, 0.9), "#2b303b", 15, axle)
    wheel.rotation, wheel.Body.friction = quat.between(vec3.up, Z), 1.2
    cairn.spawn { parent = wheel, scale = vec3(0.7, 1.05, 0.18), Model = { material = { color = YELLOW } } }
    table.insert(wheels, wheel)
  end
  body.name = "buggy"
  body:add_part("Buggy", { left = { wheels[1], wheels[2] }, right = { wheels[3], wheels[4] } })
end

return rides
