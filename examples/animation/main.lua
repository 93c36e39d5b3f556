-- A hiker blends idle, walk and run by its speed, waves with its upper body, and carries a stick.

local player = require("hiker")(vec3(3, 0, 0), {
  Walker = {},
  Wanderer = {},
  Player = {},
  Text = { size = 15, background = "#10151fd0", padding = 12 },
})

cairn.spawn {
  Camera = { fov_degrees = 45 },
  OrbitCamera = { target = player, center = vec3(0, 1, 0), distance = 4.5, yaw_degrees = 5, pitch_degrees = 12 },
}
cairn.spawn { Environment = { sky = { lighting = 0.8 }, fog = { density = 0.008, start = 30 } } }
cairn.spawn { position = vec3(2, 3, 2.5), look_at = vec3.zero, Light = { shadows = true, shadow_distance = 45 } }

local lawn = cairn.texture.new { width = 2, height = 2, pixels = { "#7f9a56", "#748e4e", "#748e4e", "#7f9a56" } }
cairn.spawn {
  scale = vec3(1000, 1, 1000),
  Model = {
    asset = "core:plane",
    material = { texture = { image = lawn, filter = "nearest" }, uv_scale = { 500, 500 } },
    cast_shadows = false,
  },
}
