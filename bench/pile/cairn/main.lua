-- 20 x 10 x 20 boxes, spheres and capsules fall into a heap and never sleep. ../pile.hpp is the same scene in C++.
local SIDE = math.floor(20 * math.sqrt(cairn.stored("scale") or 1))
local LAYERS = 10
local SPACING = 1.3
local ODD_LAYER_OFFSET = 0.3
local FRICTION = 0.5
local CENTRE = (SIDE - 1) / 2
local SHAPES = {
  { type = "box", size = vec3(1, 1, 1) },
  { type = "sphere", radius = 0.5 },
  { type = "capsule", radius = 0.3, height = 1.1 },
}

local bodies = {}

-- Prints the mean height of the bodies.
local Checksum = cairn.part("Checksum", {})

function Checksum:shutdown()
  local sum = 0
  for _, body in ipairs(bodies) do
    sum = sum + body.position.y
  end
  print("checksum", sum / #bodies)
end

cairn.spawn { Checksum = {} }
cairn.spawn {
  position = vec3(0, -1, 0),
  Body = { motion = "static", friction = FRICTION, shapes = { { type = "box", size = vec3(200, 2, 200) } } },
}

for layer = 0, LAYERS - 1 do
  local offset = layer % 2 * ODD_LAYER_OFFSET
  for row = 0, SIDE - 1 do
    for column = 0, SIDE - 1 do
      local shape = SHAPES[#bodies % #SHAPES + 1]
      bodies[#bodies + 1] = cairn.spawn {
        position = vec3(column - CENTRE, layer, row - CENTRE) * SPACING + vec3(offset, 1, offset),
        Body = { shapes = { shape }, friction = FRICTION, can_sleep = false },
      }
    end
  end
end
