local army = require("army")

--- Fights whoever is near, and otherwise goes where it was told.
local Soldier = cairn.part("Soldier", {
  company = 0,
  health = 3,
  is_archer = false,
  objective = cairn.field { type = "vec3", doc = "Where it goes when it has no one to fight." },
  is_chasing = false,
})

local REACH, SIGHT, BOWSHOT = 1.5, 4, 22

function Soldier:init()
  self.objective = self.entity.position
  cairn.every(0.6 + 0.3 * math.random(), self, "think")
end

--- It bobs as it walks. What a frame writes is undone, so this is only drawn.
function Soldier:frame_update()
  local entity = self.entity
  local stride = math.min(entity.Agent.velocity:length() / 3, 1)
  entity.children[1].position = vec3(0, 0.09 * stride * math.abs(math.sin(cairn.time.seconds * 9 + entity.id)), 0)
end

---@param distance number
---@return Entity?
function Soldier:nearest_enemy(distance)
  local entity = self.entity
  for _, other in ipairs(cairn.find_near(entity.position, distance, { part = "Soldier" })) do
    local is_level = math.abs(other.position.y - entity.position.y) < 1.2
    if other.Agent.team ~= entity.Agent.team and (is_level or self.is_archer) then
      return other
    end
  end
end

---@param target Entity
function Soldier:shoot(target)
  local from, to = self.entity.position + vec3(0, 1.4, 0), target.position + vec3(0, 0.9, 0)
  local arrow = cairn.spawn {
    parent = self.entity.parent,
    position = from,
    look_at = to,
    scale = vec3(0.05, 0.05, 0.9),
    Model = { material = { color = "#f4ecd8" } },
  }
  cairn.tween(arrow, { position = to }, 0.4)
  cairn.after(0.4, arrow, function()
    arrow:destroy()
    if target.alive and target.Soldier and math.random() < 0.3 then
      target.Soldier:take_blow()
    end
  end)
end

function Soldier:take_blow()
  self.health = self.health - 1
  if self.health == 0 then
    local entity = self.entity
    entity:remove_part("Soldier")
    entity:remove_part("Agent")
    cairn.tween(entity.children[1], { rotation = quat.euler(math.pi / 2, 0), position = vec3(0, 0.2, 0) }, 0.3)
    cairn.after(2.5, entity, function()
      entity:destroy()
    end)
  end
end

function Soldier:think()
  local entity, agent = self.entity, self.entity.Agent
  local enemy = not agent.link and self:nearest_enemy(self.is_archer and BOWSHOT or SIGHT) or nil
  local distance = enemy and enemy.position:distance(entity.position)
  if enemy and distance < REACH then
    local figure = entity.children[1]
    figure.rotation = quat.euler(-0.45, 0)
    cairn.tween(figure, { rotation = quat.identity }, 0.3)
    if math.random() < 0.6 then
      enemy.Soldier:take_blow()
    end
  elseif enemy and self.is_archer then
    if math.random() < 0.4 then
      self:shoot(enemy)
    end
  elseif enemy and not agent.hold_ground and entity.parent.NavGrid:is_clear(entity.position, enemy.position) then
    self.is_chasing = true
    agent:follow(enemy, REACH - 0.3)
  elseif self.is_chasing then
    self.is_chasing = false
    agent:go_to(self.objective)
  end
end

--- The defenders learn of a ladder when someone comes up it.
function Soldier:on_link_exit()
  if self.entity.Agent.team == army.ATTACKERS then
    cairn.broadcast("wall_taken", self.entity.position)
  end
end
