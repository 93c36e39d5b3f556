-- Describes what moves: the ball, the pawns and the confetti.

local pitch = require("pitch")

local pieces = {}

---@param position vec3
---@param size vec3
---@param material table
---@return Entity.Fields
local function blob(position, size, material)
  return { position = position, scale = size, Model = { asset = "core:sphere", material = material } }
end

---@return Entity.Fields
function pieces.ball()
  return {
    name = "ball",
    scale = vec3(2 * pitch.BALL_RADIUS),
    Ball = {},
    Model = { asset = "core:sphere", material = { shader = "game:ball", roughness = 0.35, emissive = 0.06 } },
    Body = { shapes = { { type = "sphere" } }, mass = 1, restitution = 0.7, linear_damping = 0.45 },
    Particles = {
      speed = 2.5,
      spread_degrees = 180,
      lifetime = 0.35,
      size = 0.2,
      size_over_life = { 1, 0 },
      color = { 4, 3.4, 1.6 },
      additive = true,
    },
  }
end

---@param player integer
---@return Entity.Fields
function pieces.pawn(player)
  local number = 2 - player % 2
  local team = pitch.TEAMS[number]
  local paint, dark = { color = team.color, roughness = 0.3 }, { color = "#10131c", roughness = 0.2 }
  local eye = { emissive = 3 }
  return {
    name = "pawn" .. player,
    Pawn = { player = player, team = number },
    -- With no friction it never rolls, so only its shell turns.
    Body = { shapes = { { type = "sphere", radius = 0.7 } }, mass = 4, friction = 0, can_sleep = false },
    Particles = {
      emitting = false,
      rate = 220,
      duration = 0.3,
      shape = { radius = 0.45 },
      lifetime = 0.45,
      size = 0.45,
      size_over_life = { 1, 0 },
      color = team.glow,
      additive = true,
    },
    children = {
      {
        name = "shell",
        children = {
          blob(vec3(0, 0.05, 0), vec3(1.3), paint),
          blob(vec3(0, -0.3, 0), vec3(1.55, 0.5, 1.55), dark),
          blob(vec3(0, -0.3, 0), vec3(1.62, 0.16, 1.62), { color = 0, emissive = team.glow }),
          blob(vec3(0, 0.28, -0.27), vec3(0.98, 0.62, 0.78), dark),
          blob(vec3(-0.19, 0.38, -0.57), vec3(0.17, 0.24, 0.14), eye),
          blob(vec3(0.19, 0.38, -0.57), vec3(0.17, 0.24, 0.14), eye),
          blob(vec3(0, 0.58, 0.25), vec3(0.14, 0.55, 0.8), { roughness = 0.4 }),
        },
      },
    },
  }
end

---@param position vec3
---@param glow number[]
---@return Entity.Fields
function pieces.confetti(position, glow)
  return {
    position = position,
    Particles = {
      burst = 350,
      destroy_at_end = true,
      direction = vec3(-position.x, 14, 0),
      spread_degrees = 55,
      speed = 15,
      gravity = vec3(0, -7, 0),
      drag = 1.6,
      lifetime = 1.8,
      variation = { speed = 0.7, lifetime = 0.4, brightness = 0.6 },
      size_over_life = { 1, 1, 0 },
      stretch = 0.03,
      color = glow,
    },
  }
end

return pieces
