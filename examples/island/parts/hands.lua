local effects = require("effects")
local people = require("people")
local works = require("land.works")

--- What the keeper does with the use and throw buttons.
local Hands = cairn.part("Hands", {
  stone = cairn.field { type = "entity" },
  torch = cairn.field { type = "entity" },
  winded = cairn.field { default = false, doc = "Whether the last heave was too recent for another." },
})

local input = cairn.input
--- In m/s. A throw clears a cliff.
local RUN, LADEN, THROW_AHEAD, THROW_UP = 6, 3.8, 6.5, 10.5

--- What the use button would do now, as the name of a method and its target.
---@return string? deed
---@return Entity? target
function Hands:offer()
  local here = self.entity.position
  local function nearest(part, reach)
    return cairn.find_near(here, reach, { part = part })[1]
  end
  if self.stone then
    return "put_down"
  end
  local beacon, boulder = nearest("Beacon", 4.5), nearest("Boulder", 2.7)
  if self.torch and beacon and beacon.Beacon:is_whole() then
    return "light", beacon
  elseif boulder then
    return "heave", boulder
  elseif self.torch then
    return nil
  end
  for _, stone in ipairs(cairn.find_near(here, 1.8, { part = "Stone" })) do
    if stone.Body then
      return "pick_up", stone
    end
  end
  return here:distance(cairn.find("campfire").position) < 2.6 and "take_torch" or nil
end

function Hands:update()
  self.entity.PlayerController.walk_speed = self.stone and LADEN or RUN
  if input.pressed("use") then
    local deed, target = self:offer()
    if deed then
      self[deed](self, target)
    end
  elseif input.pressed("throw") and self.stone then
    self:throw()
  elseif input.pressed("throw") then
    self:drop_torch()
  end
end

---@param stone Entity
function Hands:pick_up(stone)
  self.stone = stone
  stone.Stone:lift(self.entity)
  self.entity.Animator:play("Carry", { layer = "arms" })
  cairn.sound.play("game:clack", { volume = 0.4, pitch = 0.7 })
end

---@param velocity vec3
function Hands:let_go(velocity)
  self.stone.Stone:let_go(velocity)
  self.stone = nil
  self.entity.Animator:stop { layer = "arms" }
end

function Hands:put_down()
  self:let_go(self.entity.forward * 2)
end

--- Where a throw starts, and its velocity: a lob in the direction that the camera faces.
---@return vec3, vec3
function Hands:aim()
  local ahead = vec3.up:cross(assert(cairn.camera).right)
  return self.entity.position + people.overhead, ahead * THROW_AHEAD + vec3(0, THROW_UP, 0)
end

function Hands:throw()
  local _, velocity = self:aim()
  self:let_go(velocity)
  self:strain(velocity)
  cairn.sound.play("game:whoosh", { volume = 0.5 })
end

---@param towards vec3
function Hands:strain(towards)
  self.entity.rotation = quat.look(vec3(towards.x, 0, towards.z))
  self.entity.Animator:play("Heave", { layer = "gesture", loop = false, restart = true, fade = 0.08 })
end

---@param boulder Entity
function Hands:heave(boulder)
  local away = (boulder.position - self.entity.position) * vec3(1, 0, 1)
  if self.winded or away:length() < 0.3 then
    return
  end
  boulder.Boulder:heave(away:normalized())
  self:strain(away)
  cairn.start(self, function()
    self.winded = true
    cairn.wait(0.6)
    self.winded = false
  end)
end

function Hands:take_torch()
  self.torch = cairn.spawn {
    parent = self.entity,
    Socket = { joint = "Hand.R", position = vec3(0, 0.05, 0), rotation = quat.euler(math.pi / 2, 0) },
    Model = { asset = works.torch },
    children = { effects.fire(vec3(0, 0.6, 0), 0.35) },
  }
  self.entity.Animator:play("Torch", { layer = "right arm" })
  cairn.sound.play("game:whoosh", { volume = 0.6, pitch = 0.6 })
end

function Hands:drop_torch()
  if self.torch then
    self.torch:destroy()
    self.torch = nil
    self.entity.Animator:stop { layer = "right arm" }
  end
end

---@param beacon Entity
function Hands:light(beacon)
  self:drop_torch()
  beacon.Beacon:kindle()
  cairn.broadcast("beacon_lit")
end

function Hands:on_sink()
  self:drop_torch()
end
