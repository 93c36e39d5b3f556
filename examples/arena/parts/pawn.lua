-- How a pawn moves, whether a player steers it or the computer does.

local autopilot = require("autopilot")
local pitch = require("pitch")

--- In seconds. The computer stands in for a player who has touched nothing for this long.
local PATIENCE = 15
--- In m/s.
local RUN, DASH, JUMP = 8, 17, 9
local DASH_SECONDS = 1.2

local Pawn = cairn.part("Pawn", {
  player = 1,
  team = 1,
  has_player = false,
  frozen = false,
  idle = cairn.field { default = PATIENCE, unit = "s" },
  dash_charge = cairn.field { default = 1, range = { 0, 1 } },
})

--- For Orange, from its first player to its fourth. Blue's are turned half round.
local PLACES = { vec3(5, 0, 1.5), vec3(9.5, 0, -1.5), vec3(6.5, 0, -5), vec3(8, 0, 5) }

function Pawn:line_up()
  local side = pitch.TEAMS[self.team].side
  self.entity:teleport(PLACES[math.ceil(self.player / 2)] * side + vec3(0, 0.7, 0))
  self.entity:find("shell").rotation = quat.look(vec3(-side, 0, 0))
  self.entity.Body.velocity = vec3.zero
end

function Pawn:init()
  self:line_up()
end

function Pawn:on_line_up()
  self:line_up()
  self.frozen = true
end

function Pawn:on_kick_off()
  self.frozen = false
end

---@return boolean
function Pawn:is_human()
  return self.has_player and self.idle < PATIENCE
end

---@param dt number
---@return vec3 direction
---@return boolean dash
---@return boolean jump
function Pawn:controls(dt)
  local input = cairn.input.player(self.player)
  local direction = vec3(input.axis("across"), 0, -input.axis("along"))
  local dash, jump = input.pressed("dash"), input.pressed("jump")
  self.idle = (direction ~= vec3.zero or dash or jump) and 0 or self.idle + dt
  if self:is_human() then
    return direction / math.max(1, direction:length()), dash, jump
  end
  return autopilot(self.entity)
end

---@param dt number
function Pawn:update(dt)
  local direction, dash, jump = self:controls(dt)
  if self.frozen then
    return
  end
  local entity, shell = self.entity, self.entity:find("shell")
  local run, rise = entity.Body.velocity * vec3(1, 0, 1), entity.Body.velocity.y
  run = run:lerp(direction * RUN, 4 * dt)
  if direction ~= vec3.zero then
    shell.rotation = shell.rotation:slerp(quat.look(direction), 14 * dt)
  end

  self.dash_charge = math.min(1, self.dash_charge + dt / DASH_SECONDS)
  if dash and self.dash_charge == 1 then
    self.dash_charge = 0
    run = (direction == vec3.zero and shell.forward or direction:normalized()) * DASH
    entity.Particles.emitting = true
    cairn.sound.play("game:dash", { position = entity.position, radius = 12 })
  end
  if jump and cairn.physics.raycast(entity.position, -vec3.up, 0.8, { ignore = entity }) then
    rise = JUMP
    cairn.sound.play("game:hop", { position = entity.position, radius = 8 })
  end
  entity.Body.velocity = run + vec3(0, rise, 0)
end
