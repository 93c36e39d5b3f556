-- A circle around the middle of a mountain range, 120 m above the ground, under one sun. The benchmark copies this game
-- beside the heights that it has made.
local RADIUS = 700
local TURN_PER_TICK = 0.01

local land =
  cairn.spawn { Terrain = { heightmap = "game:heights", layers = { { color = { 0.3, 0.4, 0.2 }, variation = 0 } } } }
cairn.spawn { position = vec3(1, 1, 0.5), look_at = vec3.zero, Light = { shadows = false } }
cairn.spawn { Environment = { ambient = 0.2, background = "#80a8e0" } }

local Pilot = cairn.part("Pilot", { heights = 0 })

function Pilot:update()
  local angle = cairn.time.tick * TURN_PER_TICK
  local x, z = RADIUS * math.cos(angle), -RADIUS * math.sin(angle)
  local ground = assert(land.Terrain:height_at(x, z))
  self.entity.position = vec3(x, ground + 120, z)
  self.entity.rotation = quat.euler(math.rad(-12), angle)
  self.heights = self.heights + ground
end

function Pilot:shutdown()
  print("checksum " .. self.heights)
end

cairn.spawn { Camera = { fov_degrees = 60, near = 1, far = 30000, tonemap = "none" }, Pilot = {} }
