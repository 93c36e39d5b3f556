-- Roll the ball over the gems. The files in parts/ are loaded before this one.

local START = vec3(0, 1, 0)

cairn.spawn { name = "sun", rotation_degrees = vec3(-55, 30, 0), Light = { shadows = true } }
cairn.spawn { name = "sky", Environment = { background = "#9cc4e8" } }

cairn.spawn {
  name = "floor",
  position = vec3(0, -0.5, 0),
  scale = vec3(20, 1, 20),
  Model = { material = { color = "#79a86b" } },
  Body = { motion = "static" },
}

local ball = cairn.spawn {
  name = "ball",
  position = START,
  Model = { asset = "core:sphere", material = { color = "#e8573f", roughness = 0.4 } },
  Body = { shapes = { { type = "sphere" } }, angular_damping = 2 },
  Ball = { start = START },
}

cairn.spawn {
  name = "camera",
  Camera = {},
  OrbitCamera = { target = ball, distance = 12, yaw_degrees = 0, pitch_degrees = 30 },
}

cairn.spawn { name = "score", Text = { size = 22, background = "#00000099", padding = 12 }, Score = {} }

for gem = 1, 8 do
  local angle = gem / 8 * 2 * math.pi
  cairn.spawn {
    position = vec3(6 * math.cos(angle), 0.8, 6 * math.sin(angle)),
    rotation_degrees = vec3(45, 0, 35),
    scale = vec3(0.6, 0.6, 0.6),
    Model = { material = { color = "#ffd23f", roughness = 0.3 } },
    Gem = { collector = ball },
  }
end
