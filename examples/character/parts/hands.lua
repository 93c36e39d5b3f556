--- Picks up, carries and throws crates. What it holds is kinematic, and its Character passes through it.
local Hands = cairn.part("Hands", {
  held = cairn.field { type = "entity" },
  heaviest = cairn.field { default = 20, unit = "kg" },
  throw_speed = cairn.field { default = 11, unit = "m/s" },
})

local input, physics = cairn.input, cairn.physics

---@return vec3
function Hands:chest()
  return self.entity.position + vec3(0, 0.62 * self.entity.Character.current_height, 0)
end

--- The nearest crate in front that is light enough.
---@return Entity?
function Hands:within_reach()
  local centre = self:chest() + self.entity.forward * 0.8
  local nearest
  for _, crate in ipairs(physics.overlap({ type = "sphere", radius = 1.1 }, centre, { layers = { "props" } })) do
    local is_nearer = not nearest or crate.position:distance(centre) < nearest.position:distance(centre)
    nearest = is_nearer and crate.Body.mass <= self.heaviest and crate or nearest
  end
  return nearest
end

---@param crate Entity
function Hands:pick_up(crate)
  self.held = crate
  self.entity.Character.ignore = { crate }
  crate.Body.motion = "kinematic"
end

---@param velocity vec3 Added to the carrier's velocity.
function Hands:let_go(velocity)
  self.held.Body.motion = "dynamic"
  self.held.Body.velocity = self.entity.Character.velocity + velocity
  self.entity.Character.ignore = {}
  self.held = nil
end

function Hands:update()
  if self.held and input.pressed("throw") then
    local aim = (assert(cairn.camera).forward + vec3(0, 0.45, 0)):normalized()
    self.entity.rotation = quat.look(vec3(aim.x, 0, aim.z))
    self:let_go(aim * self.throw_speed)
  elseif self.held and input.pressed("grab") then
    self:let_go(vec3.zero)
  elseif input.pressed("grab") then
    local crate = self:within_reach()
    if crate then
      self:pick_up(crate)
    end
  end
end

--- Runs after the character has moved. The crate is held as far out as the level's geometry allows.
---@param dt number
function Hands:late_update(dt)
  local crate = self.held
  if not crate then
    return
  end
  local from, ahead, ease = self:chest(), self.entity.forward, 1 - math.exp(-25 * dt)
  local reach = 0.5 + crate.scale.x
  local hit = physics.shapecast(
    { type = "sphere", radius = crate.scale.x / 2 },
    from,
    ahead,
    reach,
    { layers = { "default" } }
  )
  local carried = crate.position + self.entity.Character.velocity * dt
  crate.position = carried:lerp(from + ahead * (hit and hit.distance or reach), ease)
  crate.rotation = crate.rotation:slerp(self.entity.rotation, ease)
end
