local effects = require("effects")
local rules = require("rules")
local spawn_stone = require("spawn_stone")
local works = require("land.works")

--- The cairn on the summit. It takes stones from the crew, and any that are thrown at it.
local Beacon = cairn.part("Beacon", {
  stones = cairn.field { type = "integer" },
  endless = cairn.field { default = false, doc = "Whether it goes on taking stones when it is whole." },
})

--- In seconds.
local FLIGHT = 0.5
--- A pentatonic scale, in semitones. Each course of stones sounds a step higher.
local NOTES = { -5, -3, 0, 2, 4, 7, 9, 12 }

--- The pose of the cairn's nth stone, and its course.
---@param number integer
---@return table pose
---@return integer course
local function place_of(number)
  local course = 1
  while number > rules.courses[course] do
    number, course = number - rules.courses[course], course + 1
  end
  local count = rules.courses[course]
  local turn = quat.euler(0, (number + course / 2) / count * 2 * math.pi)
  local position = turn * vec3(0, 0.7 * course - 0.05, 0.2 * (count - 1))
  return { position = position, rotation = turn, scale = vec3(2.1, 1.9, 2.1) }, course
end

---@return boolean
function Beacon:is_whole()
  return self.stones >= rules.stones_needed
end

---@param stone Entity
function Beacon:adopt(stone)
  stone:remove_part("Stone")
  stone:remove_part("Body")
  stone:set_parent(self.entity, { keep_world = true })
  self.stones = self.stones + 1
end

---@param stone Entity
function Beacon:take(stone)
  if self.endless then
    stone:destroy()
  end
  if self:is_whole() then
    return
  end
  self:adopt(stone)
  cairn.start(self, Beacon.lay, stone)
  if self:is_whole() then
    cairn.sound.play("game:fanfare", { volume = 0.7 })
    cairn.broadcast("cairn_built")
    cairn.broadcast("news", "The cairn is whole!")
  end
end

--- The newest stone flies to its place, and rings as it lands.
---@param stone Entity
function Beacon:lay(stone)
  local pose, course = place_of(self.stones)
  cairn.tween(stone, pose, FLIGHT, { ease = "out" })
  cairn.wait(FLIGHT)
  local point = self.entity:to_world(pose.position)
  effects.dust(point, 0.6)
  cairn.sound.play("game:clack", { position = point, radius = 5 })
  cairn.sound.play("game:chime", { volume = 0.25, pitch = 2 ^ (NOTES[course] / 12) })
end

---@param other Entity
function Beacon:on_trigger_enter(other)
  if other.Stone then
    self:take(other)
  end
end

--- Whether the crew should bring more.
---@return boolean
function Beacon:wants_stones()
  return self.endless or not self:is_whole()
end

function Beacon:kindle()
  local fire = effects.fire(vec3(0, works.brazier_height, 0), 2.8)
  fire.parent = self.entity
  cairn.spawn(fire)
end

--- Builds and lights it at once, for the title.
function Beacon:show_off()
  self.endless = true
  while not self:is_whole() do
    local stone = spawn_stone(self.entity, vec3.zero)
    self:adopt(stone)
    local pose = place_of(self.stones)
    stone.position, stone.rotation, stone.scale = pose.position, pose.rotation, pose.scale
  end
  self:kindle()
end
