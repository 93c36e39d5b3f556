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

--- The sequence that is playing: the day, or one of the endings.
---@type Timer?
local sequence

--- Starts a sequence in place of the last one.
---@param next_sequence fun(game: table)?
function Game:play(next_sequence)
  if sequence then
    sequence:cancel()
  end
  sequence = next_sequence and cairn.start(self, next_sequence)
end

---@param phase string
---@param build fun(): Entity
function Game:change_level(phase, build)
  self:play(nil)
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
  self:play(Game.day)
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

---@param phase "won"|"lost"
function Game:finish(phase)
  self.phase = phase
  for _, marker in ipairs(cairn.find_tagged("marker")) do
    marker:destroy()
  end
  cairn.broadcast("game_over")
  cairn.find("tour").Tour:show_ending()
end

--- From the morning to the night, unless the beacon is lit first.
function Game:day()
  move_sun(0, 1, rules.daylight)
  cairn.broadcast("news", "A ship is due at sunset, and the storm has thrown down the beacon")
  cairn.wait(rules.daylight - 60)

  cairn.sound.play("game:horn", { volume = 0.25 })
  cairn.broadcast("news", "One minute of light is left")
  cairn.wait(60)

  self:finish("lost")
  move_sun(1, 1.3, 6)
  cairn.broadcast("night")
  cairn.wait(6)
  self.entity:send("result", false, self.elapsed)
end

--- Fireworks, which go on behind the result.
function Game:celebration()
  self:finish("won")
  move_sun(cairn.find("sun").Sun.lateness, 0.96, 5)
  cairn.sound.play("game:fanfare")
  for rocket = 1, math.huge do
    cairn.wait(0.9)
    local offset = vec3(36 * math.random() - 18, 20 + 7 * math.random(), -12 * math.random())
    effects.firework(plan.beacon + offset, FIREWORKS[math.random(#FIREWORKS)])
    if rocket == 10 then
      self.entity:send("result", true, self.elapsed)
    end
  end
end

function Game:on_beacon_lit()
  self:play(Game.celebration)
end
