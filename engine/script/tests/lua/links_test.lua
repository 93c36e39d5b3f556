-- Ladders, lifts and other ways that are not walked.
local helpers = require("crowd_helpers")
local baked, agent_at, block, ground = helpers.baked, helpers.agent_at, helpers.block, helpers.ground
local finish, expect_arrival = helpers.finish, helpers.expect_arrival
local wait = cairn.wait_ticks

local Rides = cairn.part("Rides", { entered = 0, left = 0, most = 0 })

function Rides:on_link_enter(other)
  assert(other.Agent and other.Agent.link == self.entity)
  self.entered = self.entered + 1
  self.most = math.max(self.most, self.entered - self.left)
end

function Rides:on_link_exit()
  self.left = self.left + 1
end

--- A cliff 8 m high to the east, with a link up it.
local function cliff(fields)
  ground(12)
  block(vec3(0, 0, -12), vec3(12, 8, 12))
  fields.from, fields.to, fields.shape = vec3(-0.5, 0, 0.5), vec3(0.5, 8, 0.5), "upright"
  return cairn.spawn { NavLink = fields, Rides = {} }
end

test("a ladder is used from both ends in turns, by no more than its capacity", function()
  local ladder = cliff { capacity = 3 }
  baked()
  local all = {}
  for index = 1, 20 do
    local low, high = vec3(-6, 0, index - 10), vec3(6, 8, index - 10)
    all[index] = agent_at(index % 2 == 0 and low or high, { team = index % 2 })
    all[index].Agent:go_to(index % 2 == 0 and high or low)
  end
  finish(all)
  for index, entity in ipairs(all) do
    near(entity.position, index % 2 == 0 and vec3(6, 8, index - 10) or vec3(-6, 0, index - 10), 0.1)
  end
  listed({ ladder.Rides.entered, ladder.Rides.left, ladder.Rides.most }, "20 20 3")
end)

test("a link has a direction, a width, a time, and can be paused or removed under its rider", function()
  local lift = cliff { one_way = true, seconds = 2 }
  local grid = baked()
  local low, high = vec3(-5, 0, 0), vec3(5, 8, 0)
  assert(grid:can_reach(low, high) and not grid:can_reach(high, low) and not grid:can_reach(low, high, { radius = 1 }))
  near(grid:path_length(low, high), 17, 1.5)
  local rider = agent_at(low)
  rider.Agent:go_to(high)
  while not rider.Agent.link do
    wait()
  end
  wait(60)
  near(rider.Agent.link_progress, 0.5, 0.03)
  lift.NavLink.paused = true
  wait(600)
  near(rider.Agent.link_progress, 0.5, 0.03)
  lift:destroy()
  finish { rider }
  near(rider.position, high, 1e-4)
end)

test("a link is taken only where it is the cheaper way", function()
  local grid = cairn.spawn({ NavGrid = { map = { "...#...", "...#...", "...#...", "...#...", "......." } } }).NavGrid
  local door = cairn.spawn { NavLink = { from = vec3(-1, 0, -2), to = vec3(1, 0, -2) }, Rides = {} }
  local walker = agent_at(vec3(-3, 0, -2))
  agent_at(vec3(1, 0, -2))
  expect_arrival(walker, vec3(3, 0, -2))
  door.NavLink.cost = 50
  expect_arrival(walker, vec3(-3, 0, -2))
  equal(door.Rides.entered, 1)
  equal(#grid:find_path(vec3(-3, 0, -2), vec3(3, 0, -2), { smooth = false }), 11)
end)

test("a Character is carried along a link through a ledge, and out of what is built over it", function()
  ground(10)
  block(vec3(-5, 0, -10), vec3(5, 4, 0))
  baked()
  local lift = cairn.spawn { NavLink = { from = vec3(0, 0, 1), to = vec3(0, 4, -1), seconds = 2 }, Rides = {} }
  local walker = cairn.spawn { position = vec3(-8, 0, 6), Agent = {}, Character = {} }
  walker.Agent:go_to(vec3(0, 4, -6))
  wait(90)
  block(walker.position - vec3(2, 0, 2), walker.position + vec3(2, 3, 2))
  finish { walker }
  near(walker.position, vec3(0, 4, -6), 0.1)
  equal(lift.Rides.entered, 1)
end)
