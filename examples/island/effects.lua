-- Fire, dust and fireworks. Colours above 1 glow through the camera's bloom.

local effects = {}

--- The description of a fire, with its light, smoke and sound. A `size` of 1 is a campfire.
---@param position vec3
---@param size number
---@return Entity.Fields
function effects.fire(position, size)
  local flames = {
    rate = 60 + 40 * size,
    prewarm = true,
    space = "local",
    shape = { type = "disc", radius = 0.22 * size },
    lifetime = 0.8,
    speed = 0.5 * size,
    gravity = vec3(0.3, 3, 0) * size,
    variation = { lifetime = 0.4, speed = 0.6, size = 0.3 },
    size = 0.75 * size,
    size_over_life = { 0.35, 0.85, 0.6, 0.1 },
    color_over_life = { { 7, 5, 0.5, 0.5 }, { 3, 1.4, 0, 1 }, { 1.3, 0.26, 0, 0.9 }, { 0.7, 0.04, 0, 0 } },
    wander = 0.1 * size,
  }
  local sparks = {
    rate = 9 * size,
    prewarm = true,
    lifetime = 1.8,
    speed = 2 * size,
    spread_degrees = 35,
    gravity = vec3(0.6, 0.6, 0) * size,
    drag = 1,
    variation = { lifetime = 0.5, speed = 0.6 },
    size = 0.04 * size,
    color_over_life = { { 14, 6, 1.5 }, { 9, 2, 0.2 }, { 3, 0.3, 0, 0 } },
    additive = true,
    wander = 0.3,
  }
  local smoke = {
    rate = 4,
    prewarm = true,
    lifetime = 4,
    speed = 0.9 * size,
    gravity = vec3(0.35, 0.3, 0) * size,
    drag = 0.5,
    variation = { speed = 0.3, size = 0.3 },
    size = size,
    size_over_life = { 0.5, 1.2, 1.9 },
    color_over_life = { { 0.3, 0.25, 0.2, 0 }, { 0.4, 0.36, 0.33, 0.3 }, { 0.6, 0.6, 0.6, 0 } },
    lit = true,
  }
  local light = { type = "point", color = "#ff9440", intensity = 4 * size ^ 2.6, range = 4 + 5 * size }
  return {
    position = position,
    Particles = flames,
    Sound = { asset = "game:fire", loop = true, radius = 2 * size, range = 25 * size, volume = 0.6 },
    children = { { Particles = sparks }, { position = vec3(0, size, 0), Particles = smoke, Light = light } },
  }
end

---@param position vec3
---@param size number In metres.
---@param color Color
local function puff(position, size, color)
  cairn.spawn {
    position = position,
    Particles = {
      burst = 16,
      destroy_at_end = true,
      lifetime = 0.9,
      speed = 3.5 * size,
      spread_degrees = 80,
      drag = 3,
      variation = { lifetime = 0.4, speed = 0.6 },
      size = size,
      size_over_life = { 0.5, 1.3 },
      color = color,
      color_over_life = { { 1, 1, 1, 0.7 }, { 1, 1, 1, 0 } },
      lit = true,
    },
  }
end

---@param position vec3
---@param size number
function effects.dust(position, size)
  puff(position, size, "#e0d2b8")
end

---@param position vec3
---@param size number
function effects.splash(position, size)
  puff(vec3(position.x, 0.2, position.z), size, "#ffffff")
  cairn.sound.play("game:splash", { position = position, radius = 8 * size, pitch = 1.3 - 0.3 * size })
end

--- A ring that spreads over the ground.
---@param position vec3
---@param radius number
function effects.ring(position, radius)
  cairn.spawn {
    position = position,
    Particles = {
      burst = 160,
      destroy_at_end = true,
      shape = { type = "disc", hollow = true },
      direction = vec3.zero,
      spread_degrees = 0,
      lifetime = 0.7,
      speed = 3.4 * radius,
      drag = 3,
      size = 0.25,
      color_over_life = { { 3, 2.4, 1 }, { 3, 2, 0.6, 0 } },
      additive = true,
    },
  }
end

---@param position vec3
---@param color Color
function effects.firework(position, color)
  cairn.sound.play("game:crash", { position = position, radius = 12, pitch = 1.5 })
  cairn.spawn {
    position = position,
    Particles = {
      burst = 260,
      destroy_at_end = true,
      lifetime = 1.9,
      speed = 11,
      spread_degrees = 180,
      gravity = vec3(0, -2, 0),
      drag = 2,
      variation = { lifetime = 0.3, speed = 0.15 },
      size = 0.16,
      color = color,
      color_over_life = { 6, 3, 2, { 1, 1, 1, 0 } },
      additive = true,
      stretch = 0.15,
    },
  }
end

return effects
