-- The computer's play: the pawn nearest the ball gets behind it and shoots, and the others guard the goal.

local pitch = require("pitch")

local FLAT = vec3(1, 0, 1)
--- Of a player's speed, so that people can win.
local PACE = 0.8

---@param pawn Entity
---@param ball Entity
---@return boolean
local function is_nearest(pawn, ball)
  for _, other in ipairs(cairn.find_near(ball.position, 100, { part = "Pawn" })) do
    if other.Pawn.team == pawn.Pawn.team then
      return other == pawn
    end
  end
  return false
end

---@param pawn Entity
---@return vec3 direction
---@return boolean dash
---@return boolean jump
return function(pawn)
  local ball = cairn.find("ball")
  local own_goal = vec3(pitch.TEAMS[pawn.Pawn.team].side * pitch.HALF_LENGTH, 0, 0)
  local here, there = pawn.position * FLAT, (ball.position + ball.Body.velocity * 0.15) * FLAT
  if not is_nearest(pawn, ball) then
    local way = own_goal:lerp(there, 0.45) - here
    return way * PACE / math.max(2, way:length()), false, false
  end

  local shot, to_ball = (-own_goal * 1.1 - there):normalized(), there - here
  local aim = to_ball:normalized():dot(shot)
  local target = there - shot * (aim > 0.8 and 0.6 or 1.8)
  if aim < 0 then
    local aside = shot:cross(vec3.up)
    target = target + aside * (aside:dot(to_ball) > 0 and -1.8 or 1.8)
  end
  local near = to_ball:length() < 3
  -- The odd stray dash frees a ball that is stuck against the boards.
  if near and math.random() < (aim > 0.7 and 0.15 or aim > -0.3 and 0.01 or 0) then
    return (to_ball - shot):normalized(), true, false
  end
  return (target - here):normalized() * PACE, false, near and ball.position.y > 2.2
end
