-- Laid over the cubes scene: 100,000 more of the same cubes, in the same plane, from the picture's lower edge backwards.
local COLUMNS = 500
local ROWS = 200
local SPACING = 1.5

for row = 0, ROWS - 1 do
  for column = 0, COLUMNS - 1 do
    cairn.spawn {
      position = vec3((column - COLUMNS / 2) * SPACING, 0, 100 + row * SPACING),
      scale = vec3(0.8, 0.8, 0.8),
      Model = { asset = "core:box", material = { color = "#e69559" } },
    }
  end
end
