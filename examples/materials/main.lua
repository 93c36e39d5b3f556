-- A range of materials. Save either .shader.glsl file, or gold.material.json, while it runs.

cairn.spawn {
  Camera = { fov_degrees = 48, bloom = 0.1 },
  OrbitCamera = { center = vec3(0, 1.2, 0), distance = 9.6, yaw_degrees = 0, pitch_degrees = 19 },
}
cairn.spawn { Environment = { sky = {}, fog = { density = 0.012, start = 15 }, ambient_occlusion = 1 } }
cairn.spawn {
  position = vec3(-4, 5, 4),
  look_at = vec3.zero,
  Light = { color = "#fff2e0", intensity = 1.3, shadows = true, shadow_distance = 30 },
}
cairn.spawn {
  scale = vec3(600, 1, 600),
  Model = { asset = "core:plane", material = { texture = "game:tiles", color = "#c0b4a0", uv_scale = { 200, 200 } } },
}

---@param column number
---@param row number
---@param asset string
---@param material table|string
local function show(column, row, asset, material)
  local model = { asset = asset, material = material, receive_decals = false }
  cairn.spawn { position = vec3((column - 4) * 1.35, 0.5, (row - 2) * 1.9), Model = model }
end

-- From polished to matte: a row of metal, and a row of paint.
for column = 1, 7 do
  local roughness = (column - 1) / 6
  show(column, 1, "core:sphere", { color = "#f0f0f4", metallic = 1, roughness = roughness })
  show(column, 2, "core:sphere", { color = "#c42820", roughness = roughness })
end

show(1, 3, "core:box", "game:gold")
show(2, 3, "core:sphere", { shading = "classic", color = "#2860c0", specular = "#ffffff", specular_power = 40 })
show(3, 3, "core:sphere", { color = { 0.1, 0.6, 0.5, 0.4 }, roughness = 0.1, alpha_mode = "blend" })
show(4, 3, "core:box", { texture = "game:lattice", alpha_mode = "mask", double_sided = true })
show(5, 3, "core:sphere", { color = "#303038", shader = "game:burn", alpha_mode = "mask", double_sided = true })
show(6, 3, "core:sphere", { color = "#000000", emissive = { 0.6, 3, 8 } })
show(7, 3, "core:cone", { shading = "unlit", color = "#f0a020" })

--- A square of side 1 in XY, with enough vertices to bend.
---@return string
local function make_sheet()
  local cells = 24
  local positions, uvs, indices = {}, {}, {}
  for row = 0, cells do
    for column = 0, cells do
      table.insert(positions, vec3(column / cells, -row / cells, 0))
      table.insert(uvs, { column / cells, row / cells })
      if row > 0 and column > 0 then
        local here, above = #positions, #positions - cells - 1
        for _, index in ipairs { above - 1, here - 1, here, above - 1, here, above } do
          table.insert(indices, index)
        end
      end
    end
  end
  return cairn.mesh.new { positions = positions, uvs = uvs, indices = indices, smooth = true }
end

local IRON = { color = "#50545c", metallic = 1, roughness = 0.5 }
cairn.spawn {
  position = vec3(-4, 1.5, -3.6),
  scale = vec3(0.08, 3, 0.08),
  Model = { asset = "core:cylinder", material = IRON },
}
cairn.spawn {
  position = vec3(-4, 2.95, -3.6),
  scale = vec3(2.2, 1.3, 2.2),
  Model = {
    asset = make_sheet(),
    material = { color = "#1a8078", double_sided = true, shader = "game:flag", parameters = { stripe = "#f4e8c8" } },
    cull_margin = 0.25,
  },
}

-- A second camera draws into an image, which a screen shows.
local picture = cairn.texture.new { width = 320, height = 180 }
cairn.spawn { position = vec3(6, 1.2, 3.8), look_at = vec3(1, 0.4, 0.8), Camera = { target = picture, fov_degrees = 35 } }
cairn.spawn { position = vec3(2.8, 0.8, -3.7), scale = vec3(0.12, 1.6, 0.12), Model = { material = IRON } }
cairn.spawn { position = vec3(2.8, 2.2, -3.7), scale = vec3(2.7, 1.57, 0.14), Model = { material = IRON } }
cairn.spawn {
  position = vec3(2.8, 2.2, -3.62),
  rotation_degrees = vec3(90, 0, 0),
  scale = vec3(2.56, 1, 1.44),
  Model = { asset = "core:plane", material = { shading = "unlit", texture = picture } },
}

-- Wet paint on the floor.
cairn.spawn {
  position = vec3(-1.6, 0, 3.2),
  rotation_degrees = vec3(-90, 20, 0),
  Decal = { texture = "game:splash", color = "#7030c0", roughness = 0.15, size = vec3(2, 2, 0.5) },
}
