-- An island from a seed. props.lua builds the trees and rocks, and parts/explorer.lua handles the keys.

local props = require("props")

local CONTROLS = {
  "W A S D  Q E\tFly (Shift is faster)",
  "Right drag\tLook around",
  "Click\tThrow a ball",
  "Space\tDrop bodies where you point",
  "R  F\tRaise, dig",
  "1  2  3\tWireframe, levels, freeze culling",
  "Esc\tQuit",
}

local heightmap = cairn.heightmap.new {
  width = 1281,
  height = 1281,
  cell_size = 3,
  noise = { seed = 4, island = true, relief = 640, feature_size = 1100, ridges = 0.85, erosion = 0.3 },
}

local island = cairn.spawn {
  name = "island",
  Terrain = {
    heightmap = heightmap,
    sea_level = 0,
    layers = {
      { color = "#66753f", variation = 0.45 },
      { color = "#435c38", heights = { 25, 190 }, height_blend = 40, variation = 0.6 },
      { color = "#7c7250", heights = { 270, 1e4 }, height_blend = 70, variation = 0.45 },
      { color = "#74706a", slopes_degrees = { 36, 90 }, variation = 0.65 },
      { color = "#e4e8ee", heights = { 400, 1e4 }, height_blend = 30, slopes_degrees = { 0, 44 }, variation = 0.2 },
      { color = "#c4b48a", heights = { -1e4, 3 }, height_blend = 2.5, variation = 0.2 },
    },
    scatter = {
      {
        model = props.pine(),
        spacing = 11,
        coverage = 0.5,
        heights = { 8, 250 },
        distance = 1100,
        scale = { 0.7, 1.4 },
      },
      { model = props.rock(), spacing = 17, slopes_degrees = { 8, 42 }, scale = { 0.4, 2 }, lean = 1, distance = 350 },
    },
  },
}

cairn.spawn { Environment = { ambient = 0, sky = { lighting = 0.6 }, fog = { density = 0.00007 } } }
cairn.spawn {
  position = vec3(-1, 0.6, 0.35),
  look_at = vec3.zero,
  Light = { intensity = 2, color = "#fff1dc", shadows = true, shadow_distance = 900 },
}

cairn.spawn {
  name = "camera",
  position = vec3(1150, 190, 1500),
  look_at = vec3(150, 60, 0),
  Camera = { near = 0.3, far = 60000 },
  FlyCamera = { speed = 70, boost = 5 },
  Explorer = { land = island },
}

cairn.spawn { Text = { text = table.concat(CONTROLS, "\n"), size = 15, background = "#10151fd0", padding = 12 } }
