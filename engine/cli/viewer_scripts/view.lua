-- `cairn view`: one asset, framed and lit, with an orbit camera.

---@type "image"|"material"|"model", string
local asset_type, id = ...

local FOV_DEGREES = 35

local TO_KEY_LIGHT = vec3(-1, 2.2, 2):normalized()

--- A grey room with three soft lights, as a panorama: it gives metal something to reflect, and tints nothing.
---@return string
local function studio_image()
  local width, height = 128, 64
  local lights = {
    { toward = TO_KEY_LIGHT, intensity = 3.5 },
    { toward = vec3(3, 0.8, 1):normalized(), intensity = 2.5 },
    { toward = vec3(-0.6, 1, -2):normalized(), intensity = 3 },
  }
  local pixels = {}
  for row = 0.5, height do
    local pitch = (0.5 - row / height) * math.pi
    for column = 0.5, width do
      local direction = quat.euler(pitch, (0.5 - column / width) * 2 * math.pi) * vec3(0, 0, -1)
      local light = direction.y < 0 and 0.2 - 0.1 * direction.y or 0.5 - 0.2 * direction.y
      for _, source in ipairs(lights) do
        light = light + source.intensity * math.min(math.max((direction:dot(source.toward) - 0.95) * 60, 0), 1)
      end
      pixels[#pixels + 1] = { light, light, light }
    end
  end
  return cairn.texture.new { width = width, height = height, pixels = pixels, hdr = true }
end

---@param bounds Bounds
local function light_studio(bounds)
  local radius = math.min(math.max((bounds.max - bounds.min):length() / 2, 0.02), 1e4)
  cairn.spawn {
    Environment = {
      sky = { image = studio_image(), visible = false },
      background = "#30343c",
      ambient_occlusion = 1,
      ambient_occlusion_radius = radius / 8,
    },
  }
  cairn.spawn {
    position = TO_KEY_LIGHT,
    look_at = vec3.zero,
    Light = { intensity = 0.6, shadows = true, shadow_distance = radius * 8 },
  }
end

--- Shows the image as the sky, with a chrome ball and a matte ball that it lights.
local function show_sky()
  local ball = "core:sphere"
  cairn.spawn { Environment = { sky = { image = id } } }
  cairn.spawn { position = vec3(-0.6, 0, 0), Model = { asset = ball, material = { metallic = 1, roughness = 0 } } }
  cairn.spawn { position = vec3(0.6, 0, 0), Model = { asset = ball, material = { color = { 0.8, 0.8, 0.8 } } } }
  cairn.spawn { Camera = { fov_degrees = 70 }, OrbitCamera = { distance = 3.5, yaw_degrees = 0, pitch_degrees = 0 } }
end

--- Spawns a camera that has the whole box in view.
---@param bounds Bounds
---@param yaw_degrees number
---@param pitch_degrees number
local function frame(bounds, yaw_degrees, pitch_degrees)
  local center, half = (bounds.min + bounds.max) / 2, (bounds.max - bounds.min) / 2
  local radius = math.max(half:length(), 1e-4)
  local viewport = cairn.window.size
  local up = math.tan(math.rad(FOV_DEGREES / 2)) / 1.12
  local across = up * viewport.x / viewport.y
  local into_view = quat.euler(-math.rad(pitch_degrees), math.rad(yaw_degrees)):inverse()
  local distance = radius
  for corner = 0, 7 do
    local function side(bit_value)
      return bit.band(corner, bit_value) == 0 and -1 or 1
    end
    local seen = into_view * vec3(half.x * side(1), half.y * side(2), half.z * side(4))
    distance = math.max(distance, seen.z + math.abs(seen.x) / across, seen.z + math.abs(seen.y) / up)
  end
  cairn.spawn {
    Camera = {
      fov_degrees = FOV_DEGREES,
      near = math.min(math.max(radius / 100, 1e-4), 1e6),
      far = math.min(math.max(radius * 1000, 100), 1e9),
      tonemap = asset_type == "image" and "none" or "neutral",
    },
    OrbitCamera = {
      center = center,
      distance = math.min(math.max(distance, 1e-3), 1e7),
      yaw_degrees = yaw_degrees,
      pitch_degrees = pitch_degrees,
    },
  }
end

---@param size TextureInfo
local function show_image(size)
  cairn.spawn { Environment = { background = "#30343c" } }
  local half = vec3(size.width, size.height, 0) / math.max(size.width, size.height) / 2
  local texture = { image = id, wrap_u = "clamp", wrap_v = "clamp" }
  texture.filter = math.max(size.width, size.height) <= 128 and "nearest" or "linear"
  cairn.spawn {
    rotation_degrees = vec3(90, 0, 0),
    scale = vec3(half.x * 2, 1, half.y * 2),
    Model = {
      asset = "core:plane",
      material = { shading = "unlit", texture = texture, alpha_mode = "blend", double_sided = true },
    },
  }
  frame({ min = -half, max = half }, 0, 0)
end

if asset_type == "image" then
  cairn.assets.load(id)
  local size = cairn.texture.info(id)
  if size.faces == 6 or (size.hdr and size.width == 2 * size.height) then
    show_sky()
  else
    show_image(size)
  end
else
  local asset = asset_type == "model" and id or "core:sphere"
  cairn.spawn { name = "subject", Model = { asset = asset, material = asset_type == "material" and id or nil } }
  local bounds = cairn.mesh.bounds(asset)
  light_studio(bounds)
  -- A nearly flat model, such as a chart or a sign, is best seen from the front.
  local size = bounds.max - bounds.min
  local is_flat = size.z < 0.25 * math.min(size.x, size.y)
  frame(bounds, is_flat and 0 or 28, is_flat and 0 or 18)
end
