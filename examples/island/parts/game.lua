local effects = require("effects")
local level = require("level")
local plan = require("land.plan")
local rules = require("rules")

--- The phases of a game, from the title to one of its two endings.
local Game = cairn.part("Game", {
  phase = cairn.field { type = "enum", values = { "title", "playing", "won", "lost" } },
  level = cairn.field { type = "entity" },
  elapsed = cairn.field { default = 0, unit = "s" },
})

local FIREWORKS = { { 1, 0.04, 0.02 }, { 1, 0.45, 0.02 }, { 0.03, 0.25, 1 }, { 0.05, 0.8, 0.1 } }

---@param from number
---@param to number
---@param seconds number
local function move_sun(from, to, seconds)
  local sun = cairn.find("sun").Sun
  sun.lateness = from
  cairn.tween(sun, { lateness = to }, seconds, { ease = "linear" })
end

---@param phase string
---@param build fun(): Entity
function Game:change_level(phase, build)
  for _, timer in ipairs { "warn", "fall_dark", "celebrate", "conclude" } do
    cairn.cancel(self, timer)
  end
  if self.level then
    self.level:destroy()
  end
  self.phase, self.elapsed, self.level = phase, 0, build()
end

function Game:show_title()
  self:change_level("title", level.backdrop)
  move_sun(0.72, 0.72, 1)
  cairn.find("tour").Tour:show_title()
end

function Game:start()
  self:change_level("playing", level.new_game)
  move_sun(0, 1, rules.daylight)
  cairn.after(rules.daylight - 60, self, "warn")
  cairn.after(rules.daylight, self, "fall_dark")
  cairn.broadcast("news", "A ship is due at sunset, and the storm has thrown down the beacon")
end

function Game:init()
  self:show_title()
end

---@param dt number
function Game:update(dt)
  if self.phase == "playing" then
    self.elapsed = self.elapsed + dt
  end
end

function Game:warn()
  cairn.sound.play("game:horn", { volume = 0.25 })
  cairn.broadcast("news", "One minute of light is left")
end

---@param phase "won"|"lost"
---@param seconds number Until the result is shown.
function Game:finish(phase, seconds)
  self.phase = phase
  cairn.cancel(self, "warn")
  cairn.cancel(self, "fall_dark")
  for _, marker in ipairs(cairn.find_tagged("marker")) do
    marker:destroy()
  end
  cairn.broadcast("game_over")
  cairn.find("tour").Tour:show_ending()
  cairn.after(seconds, self, "conclude")
end

function Game:on_beacon_lit()
  self:finish("won", 9)
  move_sun(cairn.find("sun").Sun.lateness, 0.96, 5)
  cairn.sound.play("game:fanfare")
  cairn.every(0.9, self, "celebrate")
end

function Game:fall_dark()
  self:finish("lost", 6)
  move_sun(1, 1.3, 6)
  cairn.broadcast("night")
end

function Game:celebrate()
  local offset = vec3(36 * math.random() - 18, 20 + 7 * math.random(), -12 * math.random())
  effects.firework(plan.beacon + offset, FIREWORKS[math.random(#FIREWORKS)])
end

function Game:conclude()
  self.entity:send("result", self.phase == "won", self.elapsed)
end
