-- A field of 100 x 100 separate cubes under one sun, all in view.
local SIDE = math.floor(100 * math.sqrt(cairn.stored("scale") or 1))
local SPACING = 1.5
local CENTRE = (SIDE - 1) / 2

cairn.spawn {
  position = vec3(0, 1.1, 1.3) * SIDE,
  look_at = vec3(0, 0, 0),
  Camera = { fov_degrees = 60, tonemap = "none" },
}
cairn.spawn { position = vec3(1, 3, 2), look_at = vec3(0, 0, 0), Light = { type = "directional", shadows = false } }
cairn.spawn { Environment = { background = "#202830" } }

for row = 0, SIDE - 1 do
  for column = 0, SIDE - 1 do
    cairn.spawn {
      position = vec3(column - CENTRE, 0, row - CENTRE) * SPACING,
      scale = vec3(0.8, 0.8, 0.8),
      Model = { asset = "core:box", material = { color = "#e69559" } },
    }
  end
end
