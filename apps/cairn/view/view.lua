-- `cairn view`: one asset, framed and lit, with an orbit camera.

---@type "image"|"material"|"model", string
local kind, id = ...

local FOV_DEGREES = 35

--- A lit stage, and a camera that has all of a box in view.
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
      tonemap = kind == "image" and "none" or "neutral",
    },
    OrbitCamera = {
      center = center,
      distance = math.min(math.max(distance, 1e-3), 1e7),
      yaw_degrees = yaw_degrees,
      pitch_degrees = pitch_degrees,
    },
  }
  cairn.spawn { Environment = { ambient = { 0.4, 0.42, 0.46 }, background = "#30343c" } }
  cairn.spawn { position = vec3(-1, 2.2, 2), look_at = vec3.zero, Light = { intensity = 0.9 } }
end

if kind == "image" then
  cairn.assets.load(id)
  local size = cairn.texture.size(id)
  local half = vec3(size.width, size.height, 0) / math.max(size.width, size.height) / 2
  local picture = { image = id, wrap_u = "clamp", wrap_v = "clamp" }
  picture.filter = math.max(size.width, size.height) <= 128 and "nearest" or "linear"
  cairn.spawn {
    rotation_degrees = vec3(90, 0, 0),
    scale = vec3(half.x * 2, 1, half.y * 2),
    Model = {
      asset = "core:plane",
      material = { shading = "unlit", texture = picture, alpha_mode = "blend", double_sided = true },
    },
  }
  frame({ min = -half, max = half }, 0, 0)
else
  local asset = kind == "model" and id or "core:sphere"
  cairn.spawn { Model = { asset = asset, material = kind == "material" and id or nil } }
  local bounds = cairn.mesh.bounds(asset)
  -- What is nearly flat, as charts and signs are, is best seen from the front.
  local size = bounds.max - bounds.min
  local is_flat = size.z < 0.25 * math.min(size.x, size.y)
  frame(bounds, is_flat and 0 or 28, is_flat and 0 or 18)
end
