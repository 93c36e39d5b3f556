local rules = require("rules")

--- The ship approaches the island during the day, and comes in only if the beacon is lit.
local Ship = cairn.part("Ship", {})

local HORIZON, OFFING = vec3(330, 0, -120), vec3(62, 0, 8)
local MOORING, OPEN_SEA = vec3(33, 0, 24), vec3(70, 0, -200)
--- Its position on the title screen.
local ROADS = vec3(-22, 0, -72)

---@param goal vec3
---@param seconds number
---@param ease string
function Ship:sail(goal, seconds, ease)
  local rotation = quat.look(goal - self.entity.position)
  cairn.tween(self.entity, { rotation = rotation }, 2)
  cairn.tween(self.entity, { position = goal }, seconds, { ease = ease })
end

function Ship:init()
  self.entity.position = HORIZON
  self:sail(OFFING, rules.daylight, "linear")
end

function Ship:anchor()
  cairn.cancel(self.entity, "position")
  cairn.cancel(self.entity, "rotation")
  self.entity:teleport(ROADS, quat.euler(0, 2.3))
end

function Ship:on_beacon_lit()
  cairn.start(self, function()
    self.entity:teleport(OFFING)
    self:sail(MOORING, 14, "in_out")
    cairn.wait(2)
    self:sound_horn()
  end)
end

function Ship:on_night()
  self:sail(OPEN_SEA, 40, "linear")
  self:sound_horn()
end

function Ship:sound_horn()
  cairn.sound.play("game:horn", { volume = 0.5 })
end

function Ship:frame_update()
  local seconds = cairn.time.seconds
  self.entity.children[1].rotation = quat.euler(0.03 * math.sin(1.3 * seconds), 0, 0.06 * math.sin(0.9 * seconds))
end
