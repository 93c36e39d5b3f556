-- A fairground of joints. rides.lua builds each of them.

local CONTROLS = {
  "Drag\tPull anything",
  "W A S D\tDrive the buggy",
  "Space\tDrop a doll",
  "Right drag\tLook around",
  "Tab\tShow colliders",
  "R\tStart again",
  "Esc\tQuit",
}

cairn.spawn {
  name = "controls",
  Text = { text = table.concat(CONTROLS, "\n"), size = 15, background = "#10151fd0", padding = 12 },
}
cairn.spawn {
  name = "camera",
  Camera = { fov_degrees = 42 },
  OrbitCamera = {
    center = vec3(-0.5, 2.4, 0),
    distance = 21,
    yaw_degrees = 10,
    pitch_degrees = 17,
    turn_button = "mouse_right",
  },
}
cairn.spawn { Environment = { sky = { lighting = 0.75 }, fog = { density = 0.006, start = 35 }, ambient_occlusion = 1 } }
cairn.spawn {
  position = vec3(4, 7, 5),
  look_at = vec3.zero,
  Light = { color = "#fff1dc", intensity = 0.95, shadows = true, shadow_distance = 55 },
}

local sand = cairn.texture.new { width = 2, height = 2, pixels = { "#cdbb94", "#c3b088", "#c3b088", "#cdbb94" } }
cairn.spawn {
  name = "ground",
  position = vec3(0, -0.5, 0),
  scale = vec3(800, 1, 800),
  Model = {
    material = { texture = { image = sand, filter = "nearest" }, uv_scale = { 200, 200 } },
    cast_shadows = false,
  },
  Body = { motion = "static", friction = 0.8 },
}

cairn.spawn { name = "fair", Fair = {}, Grabber = {} }
