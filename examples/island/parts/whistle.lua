local effects = require("effects")
local rules = require("rules")

--- Speeds up the nearby crew, with a cooldown.
local Whistle = cairn.part("Whistle", { rest = cairn.field { default = 0, unit = "s", doc = "What is left of it." } })

---@param dt number
function Whistle:update(dt)
  self.rest = math.max(0, self.rest - dt)
  if self.rest > 0 or not cairn.input.pressed("whistle") then
    return
  end
  self.rest = rules.whistle.rest
  local here = self.entity.position
  for _, worker in ipairs(cairn.find_near(here, rules.whistle.reach, { part = "Worker" })) do
    worker:send("whistle")
  end
  effects.ring(here + vec3(0, 0.6, 0), rules.whistle.reach)
  cairn.sound.play("game:whistle", { volume = 0.35 })
end
