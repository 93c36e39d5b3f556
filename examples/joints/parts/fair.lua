local rides = require("rides")

local Fair = cairn.part("Fair")

local input = cairn.input
local BRIDGE = vec3(3.5, 2.2, 0)

function Fair:init()
  self:reset()
end

function Fair:reset()
  for _, entity in ipairs(cairn.find_tagged("ride")) do
    entity:destroy()
  end
  rides.wrecking_ball(vec3(-6, 0, -2))
  rides.windmill(vec3(2.5, 0, -7))
  rides.bridge(BRIDGE)
  rides.piston(vec3(-3.5, 0, 5.5))
  rides.danglers(vec3(9.3, 5.5, -4))
  rides.buggy(vec3(4.5, 0, 6))
  -- It tumbles along the bridge, and so does not roll off the side.
  rides.doll(BRIDGE + vec3(0.5, 4.5, 0)).Body.angular_velocity = vec3(0, 0, 4)
end

function Fair:update()
  if input.pressed("doll") then
    rides.doll(BRIDGE + vec3(4 * math.random() - 2, 5, 0))
  end
  if input.pressed("reset") then
    self:reset()
  end
  if input.pressed("colliders") then
    cairn.debug.colliders = not cairn.debug.colliders
  end
  if input.pressed("quit") then
    cairn.quit()
  end
end
