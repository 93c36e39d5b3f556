-- What the tests of baking, links and crowds share.
local wait = cairn.wait_ticks

local function field(side, fields)
  local rows = {}
  for row = 1, side do
    rows[row] = ("."):rep(side)
  end
  fields = fields or {}
  fields.map = rows
  return cairn.spawn({ NavGrid = fields }).NavGrid
end

local function baked()
  return cairn.spawn({ NavGrid = { bake = {} } }).NavGrid
end

local function agent_at(position, fields)
  fields = fields or {}
  fields.speed = fields.speed or 5
  return cairn.spawn { position = position, Agent = fields }
end

--- A static box between two corners.
local function block(low, high)
  return cairn.spawn { position = (low + high) / 2, scale = high - low, Body = { motion = "static" } }
end

local function ground(half)
  return block(vec3(-half, -1, -half), vec3(half, 0, half))
end

--- Stairs that rise 3 m to the east from `foot`, over 5.1 m.
local function stairs(foot, width)
  for step = 1, 17 do
    block(foot + vec3((step - 1) * 0.3, 0, 0), foot + vec3(step * 0.3, step * 3 / 17, width))
  end
end

local function is_on_its_way(entity)
  return entity.Agent.status == "moving" or entity.Agent.status == "waiting"
end

local function expect_apart(all)
  for index, one in ipairs(all) do
    for other = index + 1, #all do
      local apart = one.position - all[other].position
      local least = one.Agent.radius + all[other].Agent.radius - 1e-6
      assert(math.abs(apart.y) > 1.9 or vec3(apart.x, 0, apart.z):length() >= least, "two bodies overlap")
    end
  end
end

--- Waits until no agent is on its way, calling `watch` after each tick, and returns the number of ticks.
local function finish(all, watch)
  for ticks = 0, 6000 do
    local busy = false
    for _, entity in ipairs(all) do
      busy = busy or is_on_its_way(entity)
    end
    if not busy then
      return ticks
    end
    wait()
    expect_apart(all)
    if watch then
      watch()
    end
  end
  error("they are still on their way")
end

local function walk(entity, point, watch)
  entity.Agent:go_to(point)
  return finish({ entity }, watch)
end

local function expect_arrival(entity, point, watch)
  walk(entity, point, watch)
  equal(entity.Agent.status, "arrived")
  near(entity.position, point, 0.02)
end

return {
  field = field,
  baked = baked,
  agent_at = agent_at,
  block = block,
  ground = ground,
  stairs = stairs,
  is_on_its_way = is_on_its_way,
  expect_apart = expect_apart,
  finish = finish,
  walk = walk,
  expect_arrival = expect_arrival,
}
