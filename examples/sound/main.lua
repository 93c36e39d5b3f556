-- A garden to listen to: chimes, a fountain, a drone that flies by, and music. cairn.json declares the buses.

local CONTROLS = {
  "Click\tStrike a chime",
  "Space\tDrop balls on them",
  "Arrows\tChoose a bus, and its volume",
  "T  P\tSlow motion, pause: the music goes on",
  "W A S D  Q E\tFly",
  "Right drag\tLook around",
  "Esc\tQuit",
}
local PANEL = "#10151fd0"
local STONE, WOOD = { color = "#c9c0b0" }, { color = "#7a5434" }

-- With no Listener part, the camera is the listener.
cairn.spawn {
  name = "camera",
  position = vec3(0, 4.2, 9.5),
  look_at = vec3(0, 1.1, 0),
  Camera = { fov_degrees = 50, bloom = 0.04 },
  FlyCamera = { speed = 6 },
}
cairn.spawn { Environment = { sky = {}, fog = { density = 0.008 } } }
cairn.spawn {
  position = vec3(-4, 5, 3),
  look_at = vec3.zero,
  Light = { color = "#fff0d8", shadows = true, shadow_distance = 40 },
}
cairn.spawn {
  position = vec3(0, -0.55, 0),
  scale = vec3(900, 1, 900),
  Model = { material = { color = "#5e8048" } },
  Body = { motion = "static" },
}
cairn.spawn {
  position = vec3(0, -0.5, 0),
  scale = vec3(17, 1, 17),
  Model = { asset = "core:cylinder", material = { color = "#a09888" } },
  Body = { motion = "static", shapes = { { type = "cylinder" } } },
}
for index = 1, 26 do
  local size = 1.8 + 1.2 * math.random()
  cairn.spawn {
    position = quat.euler(0, index * 2 * math.pi / 26) * vec3(13 + 5 * math.random(), size * 0.3, 0),
    scale = vec3(size),
    Model = { asset = "core:sphere", material = { color = "#3f6838" } },
  }
end

cairn.spawn { name = "music", Sound = { asset = "game:music", bus = "music", loop = true, spatial = false } }

-- One file gives the whole scale: a semitone multiplies the pitch by the twelfth root of 2.
local SEMITONES = { -5, -3, 0, 2, 4, 7, 9, 12 }
local COLORS = { "#d84040", "#e08030", "#e0c040", "#60b050", "#40b0b0", "#4080d8", "#7860d0", "#c060b8" }
for index, semitones in ipairs(SEMITONES) do
  local pitch = 2 ^ (semitones / 12)
  cairn.spawn {
    name = "bar " .. index,
    position = vec3(-6.4 + 0.66 * index, 0.7, 0),
    scale = vec3(0.54, 0.14, 2.6 / math.sqrt(pitch)),
    Model = { material = { color = COLORS[index], roughness = 0.35 } },
    Body = { motion = "static" },
    Bar = { pitch = pitch },
  }
end
for _, z in ipairs { -0.65, 0.65 } do
  cairn.spawn {
    position = vec3(-3.43, 0.315, z),
    scale = vec3(5.7, 0.63, 0.16),
    Model = { material = WOOD },
    Body = { motion = "static" },
  }
end

cairn.spawn {
  name = "fountain",
  position = vec3(4, 0, 0),
  Sound = { asset = "game:water", bus = "ambience", loop = true, radius = 3, range = 40 },
  children = {
    {
      position = vec3(0, 0.25, 0),
      scale = vec3(3.8, 0.5, 3.8),
      Model = { asset = "core:cylinder", material = STONE },
      Body = { motion = "static", shapes = { { type = "cylinder" } } },
    },
    {
      position = vec3(0, 0.26, 0),
      scale = vec3(3.4, 0.5, 3.4),
      Model = { asset = "core:cylinder", material = { color = "#2878a0", roughness = 0.15 } },
    },
    { position = vec3(0, 0.9, 0), scale = vec3(0.5, 1, 0.5), Model = { asset = "core:cone", material = STONE } },
    {
      position = vec3(0, 1.35, 0),
      Particles = {
        rate = 1200,
        prewarm = true,
        lifetime = 1.25,
        speed = 5,
        spread_degrees = 13,
        gravity = vec3(0, -9.81, 0),
        variation = { speed = 0.1, size = 0.5 },
        size = 0.06,
        color = { 0.8, 0.92, 1, 0.7 },
        stretch = 0.03,
      },
    },
  },
}

local drone = cairn.spawn {
  name = "drone",
  Drone = {},
  Sound = { asset = "game:hum", loop = true, volume = 0.4, radius = 1.5, range = 40, doppler = 2 },
  children = {
    {
      scale = vec3(0.45, 0.22, 0.7),
      Model = { asset = "core:sphere", material = { color = "#e85820", roughness = 0.3 } },
    },
  },
}
for index = 1, 4 do
  cairn.spawn {
    parent = drone,
    position = quat.euler(0, (index + 0.5) * math.pi / 2) * vec3(0.42, 0.06, 0),
    scale = vec3(0.46, 0.03, 0.46),
    Model = { asset = "core:cylinder", material = { color = "#30343c" } },
  }
end

cairn.spawn {
  Text = { text = table.concat(CONTROLS, "\n"), anchor = "bottom_left", size = 15, background = PANEL, padding = 12 },
}
cairn.spawn { Desk = {} }
cairn.spawn {
  name = "mixer",
  local_only = true,
  Text = { anchor = "bottom_right", size = 15, background = PANEL, padding = 12 },
  Mixer = {},
}
