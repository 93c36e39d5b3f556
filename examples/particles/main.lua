-- A camp on a winter's night. effects.lua has each effect's fields, and parts/rocket.lua the fireworks.

local effects = require("effects")

local CONTROLS = {
  "Click\tSend up a firework",
  "1 2 3 4 5\tFlames, smoke, sparks, fountain, snow",
  "T  P\tSlow motion, pause",
  "Right drag\tLook around",
  "Esc\tQuit",
}
local PANEL = "#10151fd0"
local STONE, BARK = { color = "#77726c" }, { color = "#4a3222" }

cairn.spawn {
  name = "camera",
  Camera = { fov_degrees = 50, near = 1.5, bloom = 0.08, tonemap = "aces", exposure = 1.4 },
  OrbitCamera = {
    center = vec3(0, 2.3, 0),
    distance = 9.5,
    yaw_degrees = 0,
    pitch_degrees = 2,
    turn_button = "mouse_right",
  },
}
cairn.spawn {
  Environment = { sky = { zenith = "#070b1c", horizon = "#1c2848", ground = "#1c2438" }, fog = { density = 0.022 } },
}
cairn.spawn {
  name = "moon",
  position = vec3(-3, 5, 2),
  look_at = vec3.zero,
  Light = { color = "#8ca4e8", intensity = 0.2 },
}
cairn.spawn {
  name = "ground",
  scale = vec3(600, 1, 600),
  Model = { asset = "core:plane", material = { color = "#c8d0e0" } },
}

for index = 1, 70 do
  local angle, distance, height = index * 2.4, 15 + index * 0.35, 3 + 2.5 * math.random()
  local tree = cairn.spawn { position = vec3(math.cos(angle), 0, math.sin(angle)) * distance, scale = vec3(height) }
  for tier = 0, 2 do
    cairn.spawn {
      parent = tree,
      position = vec3(0, 0.3 + 0.23 * tier, 0),
      scale = vec3(0.55 - 0.13 * tier, 0.5, 0.55 - 0.13 * tier),
      Model = { asset = "core:cone", material = { color = "#35584c" } },
    }
  end
end

local camp = cairn.spawn { name = "camp", position = vec3(-2.6, 0, 1.8) }
for index = 1, 11 do
  local turn = quat.euler(0, index * 2 * math.pi / 11)
  cairn.spawn {
    parent = camp,
    position = turn * vec3(0, 0.05, 0.75),
    rotation = turn,
    scale = vec3(0.36 + 0.08 * math.random(), 0.2 + 0.1 * math.random(), 0.28),
    Model = { asset = "core:sphere", material = STONE },
  }
end
for index = 1, 5 do
  local turn = quat.euler(0, index * 2 * math.pi / 5)
  cairn.spawn {
    parent = camp,
    position = turn * vec3(0, 0.22, 0.28),
    rotation = turn * quat.euler(-0.9, 0),
    scale = vec3(0.14, 0.8, 0.14),
    Model = { asset = "core:cylinder", material = BARK },
  }
end
local flames =
  cairn.spawn { parent = camp, position = vec3(0, 0.2, 0), tags = { "flames" }, Particles = effects.flames }
cairn.spawn { parent = camp, position = vec3(0, 1.1, -0.1), tags = { "smoke" }, Particles = effects.smoke }
cairn.spawn { parent = camp, position = vec3(0, 0.4, 0), tags = { "sparks" }, Particles = effects.sparks }
cairn.spawn {
  parent = camp,
  position = vec3(0, 0.9, 0),
  Light = { type = "point", color = "#ff8a38", range = 14, attenuation = { constant = 2.5, quadratic = 1 } },
  Sound = { asset = "game:fire", loop = true, radius = 4 },
  Flicker = { flames = flames },
}

cairn.spawn {
  name = "fountain",
  position = vec3(3, 0, -1.2),
  children = {
    {
      position = vec3(0, 0.18, 0),
      scale = vec3(3.6, 0.36, 3.6),
      Model = { asset = "core:cylinder", material = STONE },
    },
    {
      position = vec3(0, 0.2, 0),
      scale = vec3(3.2, 0.34, 3.2),
      Model = {
        asset = "core:cylinder",
        material = { color = "#12405c", emissive = { 0.01, 0.05, 0.09 }, roughness = 0.2 },
      },
    },
    { position = vec3(0, 0.8, 0), scale = vec3(0.45, 1, 0.45), Model = { asset = "core:cone", material = STONE } },
    { position = vec3(0, 2, 0.6), Light = { type = "point", color = "#70b0ff", intensity = 2, range = 8 } },
    { position = vec3(0, 1.25, 0), tags = { "fountain" }, Particles = effects.fountain },
    { position = vec3(0, 0.6, 0), tags = { "fountain" }, Particles = effects.spray },
  },
}

cairn.spawn { position = vec3(-1, 11, 0), tags = { "snow" }, Particles = effects.snow }

cairn.spawn {
  Text = { text = table.concat(CONTROLS, "\n"), anchor = "bottom_right", size = 15, background = PANEL, padding = 12 },
}
local counter = cairn.spawn { Text = { anchor = "top_right", size = 15, background = PANEL, padding = 12 } }
cairn.spawn { name = "show", Show = { counter = counter } }
