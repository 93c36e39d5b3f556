-- The arena comes from arena.scene.json, the keys from cairn.json, and the rules from parts/playground.lua.

local CONTROLS = {
  "1 2 3 4 5\tRain boxes, spheres, cylinders, capsules, cones",
  "6\tDrop a compound of random shapes",
  "Click\tLaunch a sphere",
  "W A S D  Q E\tFly (Shift is faster)",
  "Right drag\tLook around",
  "R\tStart again",
  "Esc\tQuit",
}
local PANEL = "#10151fd0"

cairn.spawn {
  name = "camera",
  position = vec3(3, 11, 19),
  look_at = vec3(0, 1, -1),
  Camera = { fov_degrees = 50 },
  FlyCamera = { speed = 12 },
}

cairn.spawn {
  name = "controls",
  Text = { text = table.concat(CONTROLS, "\n"), size = 15, background = PANEL, padding = 12 },
}

local counter = cairn.spawn {
  name = "counter",
  Text = { anchor = "top_right", size = 15, background = PANEL, padding = 12 },
}

cairn.spawn { name = "playground", Playground = { counter = counter } }
