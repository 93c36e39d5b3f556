-- `cairn view` of a heightmap: the land at true scale under a sky, with an orbit camera.

---@type string, string
local _, id = ...

local FOV_DEGREES = 40

local info = cairn.heightmap.info(id)
local size = vec3((info.width - 1) * info.cell_size[1], 0, (info.height - 1) * info.cell_size[2])
local span = math.max(size.x, size.z)
local relief = info.max_height - info.min_height
local has_coast = info.above_sea and info.min_height <= 0 and info.max_height > 0

local land = cairn.spawn { Terrain = { heightmap = id, sea_level = has_coast and 0 or nil, pixel_error = 2 } }

local viewport = cairn.window.size
local distance = math.max(span * math.max(1.05, 1.95 * viewport.y / viewport.x) * (has_coast and 1 or 1.3), 3 * relief)
local camera = cairn.spawn {
  Camera = { fov_degrees = FOV_DEGREES, near = math.max(span / 2e5, 1e-3), far = math.min(distance * 100, 1e9) },
  OrbitCamera = {
    center = vec3(
      0,
      math.max(info.min_height, has_coast and 0 or -math.huge) + (has_coast and relief or -relief / 2),
      0
    ),
    distance = math.min(distance, 1e7),
    yaw_degrees = 25,
    pitch_degrees = has_coast and 14 or 27,
  },
}

cairn.spawn {
  Environment = {
    ambient = 0,
    sky = { lighting = 0.6, horizon = { 0.42, 0.58, 0.82 }, ground = { 0.25, 0.3, 0.33 } },
    fog = { density = math.min(0.12 / distance, 1), height = info.min_height },
  },
}
cairn.spawn {
  -- Gentle land shows its shape only under a low sun.
  position = vec3(-1, relief < span / 15 and 0.38 or 0.65, 0.2),
  look_at = vec3.zero,
  Light = { intensity = 2.3, color = "#fff1dc", shadows = true, shadow_distance = math.min(2 * distance, 1e6) },
}

--- Runs after the orbit camera, so that zooming in ends on the ground and not under it.
local StayAbove = cairn.part("StayAbove", {}, { order = 101 })

function StayAbove:late_update()
  local place = self.entity.position
  local floor = math.max(land.Terrain:height_at(place.x, place.z) or -math.huge, has_coast and 0 or -math.huge)
  self.entity.position = vec3(place.x, math.max(place.y, floor + info.cell_size[1] / 2), place.z)
end

StayAbove.frame_update = StayAbove.late_update
camera:add_part("StayAbove")
