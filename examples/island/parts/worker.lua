local plan = require("land.plan")
local rules = require("rules")

--- One of the crew: fetches the nearest loose stone to the beacon, again and again. Its Agent does the rest, and takes
--- turns with the others in the passes.
local Worker = cairn.part("Worker", {
  job = cairn.field { type = "enum", values = { "lost", "idle", "fetching", "carrying", "gathering", "cheering" } },
  stone = cairn.field { type = "entity", doc = "The one that it is fetching or carrying." },
  hurried = false,
})

--- How far it can reach for a stone, in metres.
local REACH = 2.4

---@param place vec3
---@return vec3
local function standing_room(place)
  return assert(cairn.find("paths").NavGrid:nearest_point(place))
end

function Worker:init()
  if self.job == "lost" then
    self.entity.Animator:play("Sit", { fade = 0 })
  end
  -- Each worker has its own interval, so that they do not all decide in the same tick.
  cairn.every(0.8 + 0.4 * math.random(), self, "look_for_work")
end

function Worker:update()
  self.entity.Animator:set("speed", self.entity.Agent.velocity:length())
end

---@param job string
function Worker:begin(job)
  self.job = job
  local entity, laden = self.entity, job == "carrying"
  entity.Agent.speed = (laden and rules.laden_speed or rules.worker_speed)
    * (self.hurried and rules.whistle.speed_up or 1)
  -- In a pass, the worker with no stone backs out.
  entity.Agent.priority = laden and 1 or 0
  entity.Animator:play(job == "cheering" and "Cheer" or "move")
  if laden then
    entity.Animator:play("Carry", { layer = "arms" })
  else
    entity.Animator:stop { layer = "arms" }
  end
end

function Worker:look_for_work()
  if self.job ~= "idle" then
    return
  elseif not cairn.find("beacon").Beacon:wants_stones() then
    self:knock_off()
    return
  end
  for _, stone in ipairs(cairn.find_near(self.entity.position, 200, { part = "Stone" })) do
    if stone.Stone:is_free() then
      self.stone, stone.Stone.claimed_by = stone, self.entity
      self:begin("fetching")
      self.entity.Agent:go_to(standing_room(stone.position))
      return
    end
  end
end

---@param stone Entity
function Worker:carry(stone)
  stone.Stone.claimed_by = nil
  stone.Stone:lift(self.entity)
  self.stone = stone
  self:begin("carrying")
  self.entity.Agent:go_to(standing_room(plan.beacon + vec3(4, 0, 0)))
end

function Worker:rest()
  if self.stone and self.stone.Stone then
    self.stone.Stone.claimed_by = nil
  end
  self.stone = nil
  self:begin("idle")
end

function Worker:on_arrived()
  local stone = self.stone
  if self.job == "fetching" and stone.position:distance(self.entity.position) < REACH then
    self:carry(stone)
  elseif self.job == "fetching" then
    -- Either the stone has been knocked away, or no worker can reach it.
    stone.Stone.stranded = stone.position:distance(standing_room(stone.position)) >= REACH
    self:rest()
  elseif self.job == "carrying" then
    self:rest()
    self:gather()
    cairn.find("beacon").Beacon:take(stone)
    self:look_for_work()
  end
end

--- Goes to stand beside the beacon, out of the others' way.
function Worker:gather()
  local spot = quat.euler(0, -0.3 - 2.6 * math.random()) * vec3(5, 0, 0)
  self.entity.Agent:go_to(standing_room(plan.beacon + spot))
end

function Worker:on_unreachable()
  if self.job == "fetching" then
    self.stone.Stone.stranded = true
    self:rest()
    self:look_for_work()
  end
end

function Worker:on_stone_gone()
  self:rest()
  self.entity.Agent:stop()
end

function Worker:on_found()
  self:begin("idle")
  self.entity.Animator:play("Wave", { layer = "gesture", loop = false })
end

--- Puts down what it has, and comes up to the summit.
function Worker:knock_off()
  if self.job == "lost" then
    return
  elseif self.job == "carrying" then
    self.stone.Stone:let_go(self.entity.forward * 2)
  end
  self:rest()
  self.job = "gathering"
  self:gather()
end

Worker.on_cairn_built = Worker.knock_off
Worker.on_night = Worker.knock_off

function Worker:on_beacon_lit()
  self.entity.Agent:stop()
  self:begin("cheering")
  self.entity.Animator.speed = 0.85 + 0.3 * math.random()
end

function Worker:on_whistle()
  if self.job ~= "lost" then
    cairn.start(self, function()
      self:set_hurried(true)
      cairn.wait(rules.whistle.seconds)
      self:set_hurried(false)
    end)
  end
end

---@param hurried boolean
function Worker:set_hurried(hurried)
  self.hurried = hurried
  self.entity.Model.tint = self.hurried and { 1.7, 1.5, 1.1 } or 1
  self:begin(self.job)
end
