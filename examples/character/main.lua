-- A hiker collects gems from a yard of stairs, slopes, platforms and crates. level.lua builds it.

require("level")

local CONTROLS = {
  "W A S D\tWalk (Shift runs)",
  "Mouse\tLook around",
  "Space\tJump",
  "C\tCrouch",
  "E\tPick up or put down",
  "Click\tThrow",
  "V\tFirst or third person",
  "Tab\tShow colliders",
  "Esc\tQuit",
}
local PANEL = "#10151fd0"

cairn.spawn {
  name = "controls",
  Text = { text = table.concat(CONTROLS, "\n"), size = 15, background = PANEL, padding = 12 },
}
local score =
  cairn.spawn { name = "score", Text = { anchor = "top_right", size = 15, background = PANEL, padding = 12 } }

local player = cairn.spawn {
  name = "player",
  position = vec3(0, 0, 10),
  Character = { layer = "player", strength = 900 },
  PlayerController = { jump_height = 1.2 },
  Hands = {},
  Hiker = { score = score },
  children = {
    {
      name = "figure",
      Model = { asset = "animation:hiker" },
      Animator = {
        clip = "move",
        parameters = { speed = 0 },
        states = {
          move = {
            x = "speed",
            blend = { { clip = "Idle", x = 0, sync = false }, { clip = "Walk", x = 1.2 }, { clip = "Run", x = 4 } },
          },
        },
        layers = { { name = "greeting", mask = { "Shoulder.L", "Neck" } } },
      },
    },
  },
}

-- The camera collides with the level, but not with crates.
cairn.spawn {
  name = "camera",
  Camera = { fov_degrees = 62, bloom = 0.05 },
  PlayerCamera = { target = player, distance = 5.5, pitch_degrees = -14, layers = { "default" } },
}
