-- levels.lua builds the levels, and parts/director.lua handles the keys and the mouse.

local CONTROLS = {
  "Click\tSelect an agent (Shift adds), or send the selected",
  "A\tSelect all, or none",
  "C\tDrop a crate at the pointer",
  "P\tDraw planned paths",
  "S\tCooperative or selfish",
  "T\tThe yards, or a town of 2,000",
  "Right drag, wheel\tLook around",
}
local PANEL = "#10151fd0"

cairn.spawn { Environment = { background = "#1b2230", ambient = "#8d97ab" } }
cairn.spawn {
  position = vec3(-4, 10, 5),
  look_at = vec3(0, 0, 0),
  Light = { type = "directional", intensity = 0.9, shadows = true },
}
cairn.spawn { Text = { text = table.concat(CONTROLS, "\n"), size = 14, background = PANEL, padding = 10 } }

cairn.spawn {
  name = "director",
  Director = {
    camera = cairn.spawn {
      Camera = { fov_degrees = 40 },
      OrbitCamera = { turn_button = "mouse_right", yaw_degrees = 0, pitch_degrees = 58 },
    },
    readout = cairn.spawn { Text = { anchor = "top_right", size = 14, background = PANEL, padding = 10 } },
  },
}
