-- Planets in circular orbits. The Attractor that holds them is C++: see ../attractor.cpp.
cairn.spawn { Environment = { background = "#05060c", ambient = { 0.03, 0.03, 0.05 } } }
cairn.spawn { Camera = { bloom = 0.08 }, OrbitCamera = { distance = 20 } }

local attractor = cairn.find("sun").Attractor
local planets = {}
for index, color in ipairs { "#c8a070", "#4f8fd0", "#c05838", "#80c0b0" } do
  local distance, turn = 2 + 2 * index, quat.axis_angle(vec3.up, 2 * index)
  planets[index] = cairn.spawn {
    name = "planet " .. index,
    position = turn * vec3(distance, 0, 0),
    Model = { asset = "core:sphere", material = { color = color } },
    Body = { shapes = { { type = "sphere" } }, velocity = turn * vec3(0, 0, -attractor:circling_speed(distance)) },
  }
end
attractor.satellites = planets
