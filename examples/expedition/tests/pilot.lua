-- Plays with a gamepad, as a person would: it looks at the world, and waits a tick with its controls set.

local land = require("land")

---@class Pilot
---@field player integer
---@field apply fun(controls: table<string, number>) Holds these and no others for one tick.
local Pilot = {}
Pilot.__index = Pilot

---@param player integer
---@param apply fun(controls: table<string, number>)
function Pilot.new(player, apply)
  return setmetatable({ player = player, apply = apply }, Pilot)
end

local function clamp(value)
  return math.max(-1, math.min(value, 1))
end

local function apart(entity, point)
  return land.level(point - entity.world_position):length()
end

function Pilot:body()
  return cairn.find("explorer" .. self.player)
end

--- Holds what `steer` returns, until that is nothing.
function Pilot:hold(what, seconds, steer)
  for _ = 1, seconds * 60 do
    local controls = steer()
    if not controls then
      return
    end
    self.apply(controls)
  end
  error(("player %d did not manage to %s, and is at %s"):format(self.player, what, self:body().world_position))
end

function Pilot:wait(what, seconds, holds)
  self:hold(what, seconds, function()
    return not holds() and {}
  end)
end

--- Presses a button twice a second, until that has had its effect.
function Pilot:tap(button, what, holds)
  local ticks = 0
  self:hold(what, 10, function()
    ticks = ticks + 1
    return not holds() and { [button] = ticks % 40 > 30 and 1 or nil }
  end)
end

--- The stick that walks towards a point. It jumps and sidesteps when it is held up.
function Pilot:towards(point, runs)
  local body = self:body()
  local right = land.level(body.Explorer.camera.right):normalized()
  local way = land.level(point - body.world_position):normalized()
  local is_slow = land.level(body.Character.velocity):length() < 0.7 and not body.Tumble.is_down
  self.held_up = is_slow and (self.held_up or 0) + 1 or math.max((self.held_up or 0) - 2, 0)
  if self.held_up > 30 then
    way = quat.euler(0, cairn.time.tick % 240 < 120 and 1.3 or -1.3) * way
  end
  return {
    gamepad_left_x = way:dot(right),
    gamepad_left_y = way:dot(vec3.up:cross(right)),
    gamepad_left_shoulder = runs and 1 or nil,
    gamepad_south = self.held_up > 60 and cairn.time.tick % 30 == 0 and 1 or nil,
  }
end

function Pilot:run_straight(point, within)
  self:hold("run to " .. tostring(point), 90, function()
    return apart(self:body(), point) > (within or 0.8) and self:towards(point, apart(self:body(), point) > 4)
  end)
end

--- Through the town, by the way that its people would take. It gives up when the ferry sails, since a jump would
--- then press a button of the last page.
function Pilot:find_way(point, within)
  local grid, path, age = cairn.find("paths").NavGrid, nil, 0
  local goal = grid:nearest_point(point)
  self:hold("find the way to " .. tostring(point), 150, function()
    local place = self:body().world_position
    if place:distance(point) < within or cairn.find("story").Story.phase ~= "playing" then
      return nil
    elseif age % 120 == 0 then
      -- There is none while another explorer fills a staircase, so it keeps to the last.
      path = grid:find_path(place, goal) or path or { point }
    end
    age = age + 1
    while #path > 1 and apart(self:body(), path[1]) < 0.35 do
      table.remove(path, 1)
    end
    local is_indoors = cairn.physics.raycast(place + vec3.up, vec3.up, 3, { layers = { "default" } })
    return self:towards(path[1], not is_indoors and apart(self:body(), path[1]) > 2)
  end)
end

--- Waits until a quest offers it, goes the last few steps, and uses it.
function Pilot:use(name)
  local entity = cairn.find(name)
  local function is_offered()
    return entity.alive and entity.Usable.enabled
  end
  self:wait("be offered " .. name, 120, is_offered)
  self:hold("use " .. name, 90, function()
    if is_offered() and self:body().Explorer.near ~= entity then
      return self:towards(entity.world_position)
    end
    return is_offered() and { gamepad_west = (entity.Usable.seconds > 0 or cairn.time.tick % 20 == 0) and 1 or nil }
  end)
end

function Pilot:visit(name)
  self:find_way(cairn.find(name).world_position, 2)
  self:use(name)
end

function Pilot:listen()
  local quiet = 0
  self:wait("hear it out", 60, function()
    quiet = cairn.find("story").Story.line and 0 or quiet + 1
    return quiet > 30
  end)
end

function Pilot:board(name)
  local ride = cairn.find(name)
  self:hold("reach the " .. name, 60, function()
    return self:body().Explorer.near ~= ride
      and self:towards(ride.world_position, apart(self:body(), ride.world_position) > 8)
  end)
  self:tap("gamepad_west", "get into the " .. name, function()
    return self:body().Explorer.ride
  end)
end

function Pilot:get_out()
  self:tap("gamepad_west", "get out", function()
    return not self:body().Explorer.ride
  end)
end

local function pedals(throttle, steering)
  local trigger = throttle > 0 and "gamepad_right_trigger" or "gamepad_left_trigger"
  return { [trigger] = math.abs(clamp(throttle)), gamepad_left_x = clamp(steering) }
end

local function bearing(ride, point)
  local aim = ride:to_local(point)
  return math.atan2(aim.x, -aim.z)
end

--- Along the road to the place nearest a point, or on to the point itself if the road ends before it.
function Pilot:drive_to(point)
  local truck, road, stuck = cairn.find("truck"), land.road, 0
  local goal = road:nearest(point)
  self:hold("drive to " .. tostring(point), 400, function()
    local along, speed = road:nearest(truck.world_position), truck.Vehicle.speed
    local way, left = goal <= along and -1 or 1, goal < 1 and apart(truck, point) or math.abs(goal - along)
    if left < 8 then
      return math.abs(speed) > 0.5 and { gamepad_south = 1 }
    end
    local aim = along + way * (8 + 0.5 * math.abs(speed))
    local turn = bearing(truck, aim < 0 and point or (road:at(aim)))
    local _, here = road:at(along)
    local _, later = road:at(along + way * 35)
    local pace = math.min(19 / (1 + 1.6 * here:angle_to(later) + 1.5 * math.abs(turn)), 3 + left / 3)
    stuck = math.abs(speed) < 1 and stuck + 1 or 0
    local controls = pedals((pace - speed) / 2, 2 * turn)
    controls.gamepad_north = stuck % 150 == 149 and 1 or nil
    return controls
  end)
end

function Pilot:sail_through(points)
  local boat, stuck = cairn.find("boat"), 0
  for index, point in ipairs(points) do
    self:hold("sail to " .. tostring(point), 200, function()
      local left, turn = apart(boat, point), bearing(boat, point)
      -- It backs away from whatever holds it.
      stuck = stuck > 90 and -180 or (stuck < 0 or land.level(boat.Body.velocity):length() < 0.4) and stuck + 1 or 0
      local pace = stuck < 0 and -4 or math.abs(turn) > 0.7 and 1.5 or index < #points and 20 or 1 + left / 4
      return left > (index < #points and 10 or 2.5)
        and pedals(pace - boat.Body.velocity:dot(boat.forward), 2.5 * turn + boat.Body.angular_velocity.y)
    end)
  end
end

return Pilot
