local pieces = require("pieces")
local block = pieces.block

local STONE, SLATE, TEAL, CORAL, BLUE = "#cdbf9f", "#6f7f96", "#2fb5a8", "#e8684a", "#4a86e8"

cairn.spawn { Environment = { sky = { lighting = 0.75 }, fog = { density = 0.004, start = 30 }, ambient_occlusion = 1 } }
cairn.spawn {
  position = vec3(5, 7, 4),
  look_at = vec3.zero,
  Light = { color = "#fff1dc", intensity = 0.95, shadows = true, shadow_distance = 55 },
}

local lawn = cairn.texture.new { width = 2, height = 2, pixels = { "#86a35c", "#7b9853", "#7b9853", "#86a35c" } }
block(vec3(0, -1, 0), vec3(600, 1, 600), "", {
  name = "ground",
  Model = {
    material = { texture = { image = lawn, filter = "nearest" }, uv_scale = { 150, 150 } },
    cast_shadows = false,
  },
})
for _, side in ipairs { -1, 1 } do
  block(vec3(17 * side, 0, 0), vec3(1, 2, 35), SLATE)
  block(vec3(0, 0, 17 * side), vec3(33, 2, 1), SLATE)
end

-- A terrace, reached by stairs or by the gentle ramp. The red one is too steep.
block(vec3(-9.5, 0, -7), vec3(9, 2.4, 6), STONE, { name = "terrace" })
pieces.stairs(vec3(-6.5, 0, 0.5), vec3(3, 0.24, 0.45), 10)
pieces.ramp(vec3(-9.5, 0, -1.25), vec3(3, 2.4, 5.5), TEAL)
pieces.ramp(vec3(-12.5, 0, -3.3), vec3(3, 2.4, 1.4), CORAL)
pieces.gem(vec3(-9.5, 2.4, -7))

-- A ferry from there to a tower, with a turntable on top.
block(vec3(-3.4, 2.1, -8), vec3(3, 0.3, 3), BLUE, {
  name = "ferry",
  Body = { motion = "kinematic" },
  Ferry = { from = vec3(-3.4, 2.25, -8), to = vec3(5.4, 3.85, -8) },
})
block(vec3(9.5, 0, -8), vec3(5, 4, 5), STONE, { name = "tower" })
block(vec3(9.5, 4, -8), vec3(3.6, 0.2, 3.6), BLUE, {
  Body = { motion = "kinematic", angular_velocity = vec3(0, 0.8, 0) },
})
pieces.gem(vec3(9.5, 4.2, -8))

-- A tunnel that is too low to stand in.
for _, side in ipairs { -1, 1 } do
  block(vec3(5.5 + 1.25 * side, 0, 1), vec3(0.5, 1.25, 4), SLATE)
end
block(vec3(5.5, 1.25, 1), vec3(3.4, 0.4, 4.4), TEAL)
pieces.gem(vec3(5.5, 0, 1))

-- A vault whose gate is open while something is on the plate.
for _, side in ipairs { -1, 1 } do
  block(vec3(1.75 * side, 0, -14.5), vec3(0.5, 3, 4), STONE)
end
block(vec3(0, 3, -14.4), vec3(4.4, 0.4, 4.2), SLATE)
block(vec3(0, 0, -16.3), vec3(3, 3, 0.4), STONE)
local gate = block(vec3(0, 0, -12.8), vec3(3, 3, 0.25), CORAL, { name = "gate", Body = { motion = "kinematic" } })
pieces.pad("plate", vec3(0, 0, -2), CORAL, "Plate", { gate = gate })
pieces.gem(vec3(0, 0, -14.6))

-- A springboard, and the pillar that it reaches.
pieces.pad("springboard", vec3(11.5, 0, 3.5), "#b45ce8", "Springboard", {})
block(vec3(12, 0, 0), vec3(2.5, 5, 2.5), STONE)
pieces.gem(vec3(12, 5, 0))

for row = 0, 2 do
  for column = 0, 2 - row do
    pieces.crate(vec3(-3.6 + (column + row / 2) * 0.72, row * 0.7, 4), 0.7)
  end
end
pieces.crate(vec3(2, 0, 5.5), 0.6)
pieces.crate(vec3(1.6, 0, 1), 1.3)
