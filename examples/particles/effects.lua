-- The Particles of each effect. Colours above 1 glow through the camera's bloom.

local effects = {}

--- A ragged white puff.
---@return string
local function make_puff()
  local SIDE, pixels = 48, {}
  for index = 0, SIDE * SIDE - 1 do
    local x, y = (index % SIDE + 0.5) / SIDE * 2 - 1, (math.floor(index / SIDE) + 0.5) / SIDE * 2 - 1
    local lumps = math.sin(5 * x + 2 * math.sin(4 * y + 1)) * math.sin(6 * y + 2 * math.sin(3 * x + 2))
    local inside = math.max(0, 1 - x * x - y * y)
    pixels[index + 1] = { 1, 1, 1, inside * inside * (0.7 + 0.3 * lumps) }
  end
  return cairn.texture.new { width = SIDE, height = SIDE, pixels = pixels }
end

local PUFF = make_puff()
local FADE_IN_AND_OUT = { { 1, 1, 1, 0 }, 1, 1, 1, 1, 1, 1, 1, 1, { 1, 1, 1, 0 } }

effects.flames = {
  rate = 150,
  prewarm = true,
  shape = { type = "disc", radius = 0.36 },
  lifetime = 0.85,
  speed = 0.4,
  gravity = vec3(0.2, 3, 0),
  variation = { lifetime = 0.4, speed = 0.6, size = 0.3 },
  texture = PUFF,
  size = 0.55,
  size_over_life = { 0.7, 1, 0.7, 0.15 },
  color_over_life = { { 2, 0.7, 0.08, 0 }, { 2, 0.55, 0.04, 0.5 }, { 1.8, 0.28, 0.01, 0.5 }, { 0.8, 0.05, 0, 0 } },
  additive = true,
  spin = 2,
  wander = 0.12,
}

effects.smoke = {
  rate = 11,
  prewarm = true,
  shape = { radius = 0.15 },
  lifetime = 6,
  speed = 0.9,
  -- With drag, gravity is a wind of gravity / drag.
  gravity = vec3(0.25, 0.4, -0.1),
  drag = 0.5,
  variation = { lifetime = 0.25, speed = 0.3, size = 0.3, brightness = 0.3 },
  texture = PUFF,
  size_over_life = { 0.6, 1.5, 2.2, 3 },
  size = 1,
  color_over_life = { { 9, 2, 0.2, 0 }, { 4, 2.2, 1, 0.35 }, { 3, 2.2, 1.2, 0.22 }, { 2.5, 2, 1.2, 0 } },
  lit = true,
  spin = 0.5,
}

effects.sparks = {
  rate = 30,
  prewarm = true,
  shape = { radius = 0.25 },
  lifetime = 1.7,
  speed = 3,
  spread_degrees = 35,
  gravity = vec3(0.5, 0.6, 0),
  drag = 1.1,
  variation = { lifetime = 0.5, speed = 0.6, brightness = 0.5 },
  size = 0.035,
  color_over_life = { { 12, 6, 1.5 }, { 9, 2, 0.2 }, { 3, 0.3, 0, 0 } },
  additive = true,
  stretch = 0.06,
  wander = 0.3,
}

effects.fountain = {
  rate = 1800,
  prewarm = true,
  shape = { type = "disc", radius = 0.05 },
  lifetime = 1.3,
  speed = 5.4,
  spread_degrees = 11,
  gravity = vec3(0, -9.81, 0),
  variation = { speed = 0.1, size = 0.5, brightness = 0.5 },
  size = 0.05,
  color = { 0.45, 0.75, 1.2, 0.5 },
  stretch = 0.03,
}

effects.spray = {
  rate = 25,
  prewarm = true,
  shape = { type = "disc", radius = 0.9 },
  lifetime = 1.6,
  speed = 0.25,
  texture = PUFF,
  size = 0.9,
  size_over_life = { 0.5, 1.2 },
  color_over_life = { { 0.4, 0.7, 1, 0 }, { 0.4, 0.7, 1, 0.12 }, { 0.4, 0.7, 1, 0 } },
  spin = 0.6,
}

effects.snow = {
  rate = 550,
  prewarm = true,
  shape = { type = "box", size = vec3(34, 0, 34) },
  lifetime = 11,
  direction = vec3(0.25, -1, 0),
  speed = 1.15,
  variation = { speed = 0.2, size = 0.4 },
  size = 0.07,
  color = { 0.6, 0.65, 0.8 },
  color_over_life = FADE_IN_AND_OUT,
  wander = 0.3,
}

effects.trail = {
  rate = 260,
  lifetime = 0.6,
  speed = 0.7,
  spread_degrees = 180,
  gravity = vec3(0, -2, 0),
  variation = { lifetime = 0.6, speed = 1 },
  size = 0.16,
  size_over_life = { 1, 0.3 },
  color_over_life = { { 8, 5, 2 }, { 4, 1, 0.1 }, { 1, 0.1, 0, 0 } },
  additive = true,
  destroy_at_end = true,
}

--- One burst, whose entity is destroyed with its last particle.
---@param color number[]
---@return table
function effects.stars(color)
  return {
    burst = 420,
    destroy_at_end = true,
    lifetime = 1.9,
    speed = 9,
    spread_degrees = 180,
    gravity = vec3(0, -2, 0),
    drag = 2,
    variation = { lifetime = 0.3, speed = 0.15, brightness = 0.4 },
    size = 0.13,
    color = color,
    color_over_life = { 9, 6, 4, { 2, 2, 2, 0.8 }, { 1, 1, 1, 0 } },
    additive = true,
    stretch = 0.2,
  }
end

return effects
