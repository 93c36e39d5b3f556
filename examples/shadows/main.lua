-- A ruined court with all three kinds of shadow: the sun's, a lantern's and a searchlight's.

local STONE = { color = "#d9cdb8", roughness = 0.85 }
local BRICK =
  { texture = "game:bricks", height_map = "game:bricks_height", height_scale = 0.012, uv_scale = { 4, 1.5 } }

cairn.spawn {
  Camera = { fov_degrees = 50, bloom = 0.04 },
  OrbitCamera = { center = vec3(0, 1.4, 0), distance = 14, yaw_degrees = 24, pitch_degrees = 14 },
}
cairn.spawn {
  Environment = {
    sky = { lighting = 0.8 },
    fog = { density = 0.006, start = 15, height_falloff = 0.1 },
    ambient_occlusion = 1,
  },
}
cairn.spawn { name = "sun", Light = { shadows = true, shadow_distance = 40 }, Day = {} }
cairn.spawn {
  Text = { text = "Left Right\tTime of day\nDrag\tLook around", size = 15, background = "#10151fd0", padding = 12 },
}

---@param asset string
---@param position vec3
---@param scale vec3
---@param material table
local function build(asset, position, scale, material)
  cairn.spawn { position = position, scale = scale, Model = { asset = asset, material = material } }
end

build("core:plane", vec3.zero, vec3(2000, 1, 2000), { color = "#78854f" })
build(
  "core:box",
  vec3(0, 0.05, 0),
  vec3(16, 0.1, 12),
  { texture = "game:tiles", color = "#d8c8b0", uv_scale = { 8, 6 } }
)
build("core:box", vec3(-7.7, 1.6, 1), vec3(0.6, 3, 8), BRICK)

-- A colonnade. All of its shafts are one draw call, in the main pass and in each shadow map.
for x = -6, 6, 2.4 do
  build("core:box", vec3(x, 0.25, -4.5), vec3(0.9, 0.3, 0.9), STONE)
  build("core:cylinder", vec3(x, 2.1, -4.5), vec3(0.6, 3.4, 0.6), STONE)
  build("core:box", vec3(x, 3.9, -4.5), vec3(0.85, 0.2, 0.85), STONE)
end
build("core:box", vec3(-1.2, 4.25, -4.5), vec3(10.8, 0.5, 0.9), STONE)
build("core:sphere", vec3(4.6, 0.85, 1.5), vec3(1.5, 1.5, 1.5), { color = "#e8b860", metallic = 1, roughness = 0.25 })

-- The holes of a masked material let light through.
cairn.spawn {
  position = vec3(0.5, 1.35, -1),
  rotation_degrees = vec3(90, 50, 0),
  scale = vec3(3.75, 1, 2.5),
  Model = {
    asset = "core:plane",
    material = { texture = "game:lattice", uv_scale = { 3, 2 }, alpha_mode = "mask", double_sided = true },
  },
}

for _ = 1, 150 do
  local angle, distance, height = math.random() * 2 * math.pi, 26 + math.random() * 110, 4 + math.random() * 4
  local foot = vec3(math.cos(angle), 0, math.sin(angle)) * distance
  build("core:cylinder", foot + vec3(0, 0.5, 0), vec3(0.4, 1, 0.4), { color = "#5a4030" })
  build("core:cone", foot + vec3(0, 1 + height / 2, 0), vec3(0.45, 1, 0.45) * height, { color = "#3d5c34" })
end

-- A lantern in a ring of posts, in the wall's shade.
local LANTERN = vec3(-4.6, 0.9, 2.6)
cairn.spawn {
  position = LANTERN,
  scale = vec3(0.2, 0.2, 0.2),
  Light = { type = "point", color = "#ffb060", intensity = 7, range = 9, shadows = true },
  Model = { asset = "core:sphere", material = { emissive = { 30, 14, 4 } }, cast_shadows = false },
}
for post = 1, 7 do
  local angle = post * 2 * math.pi / 7
  build("core:box", LANTERN + vec3(math.cos(angle), -0.3, math.sin(angle)), vec3(0.16, 1, 0.16), { color = "#4a3b30" })
end

cairn.spawn {
  position = vec3(7, 4.5, 5),
  look_at = vec3(4.6, 0.5, 1.5),
  Light = { type = "spot", color = "#a8ccff", intensity = 35, range = 15, angle_degrees = 24, shadows = true },
}
