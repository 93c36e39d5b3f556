-- The same stone on three flat strips: with a texture only, with a normal map, and with parallax occlusion mapping.

local Circler = cairn.part("Circler", { angle = 3.6, speed = 0.4 })

--- A low sun, which shows relief best.
---@param dt number
function Circler:update(dt)
  self.angle = self.angle + self.speed * dt
  self.entity:look_at(-vec3(math.cos(self.angle), 0.55, math.sin(self.angle)))
end

cairn.spawn {
  Camera = { fov_degrees = 34 },
  OrbitCamera = { center = vec3(0, 0, 0.5), distance = 7.6, yaw_degrees = 0, pitch_degrees = 40 },
}
cairn.spawn { Environment = { sky = { visible = false, lighting = 0.7 }, background = "#1c2028" } }
cairn.spawn { Light = { color = "#fff0dc", intensity = 2 }, Circler = {} }

local STRIPS = {
  { label = "Flat", anchor = "bottom_left", maps = {} },
  { label = "Normal map", anchor = "bottom", maps = { normal_map = "game:stone_normal" } },
  {
    label = "Parallax",
    anchor = "bottom_right",
    maps = { normal_map = "game:stone_normal", height_map = "game:stone_height", height_scale = 0.06, parallax = true },
  },
}
for index, strip in ipairs(STRIPS) do
  local material = strip.maps
  material.texture = "game:stone"
  material.roughness = 0.7
  material.uv_scale = { 1, 3 }
  cairn.spawn {
    position = vec3((index - 2) * 2.08, 0, -0.6),
    scale = vec3(2, 1, 6),
    Model = { asset = "core:plane", material = material },
    Text = { text = strip.label, anchor = strip.anchor, background = "#10151fd0", padding = 12 },
  }
end
