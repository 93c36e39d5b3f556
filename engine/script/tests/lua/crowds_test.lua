-- Motion, groups, obstacles and queries. navigation_test.lua has the grids and the plain orders.
local helpers = require("crowd_helpers")
local field, baked, agent_at, block = helpers.field, helpers.baked, helpers.agent_at, helpers.block
local ground, stairs, finish, walk = helpers.ground, helpers.stairs, helpers.finish, helpers.walk
local expect_arrival = helpers.expect_arrival
local wait = cairn.wait_ticks

test("alone, an agent walks straight at any angle, within its limits, to the very point", function()
  field(120)
  local walker = agent_at(vec3(0.2, 0, -0.3), { speed = 4, acceleration = 3, turn_speed = 4 })
  for turn = 1, 7 do
    local from = walker.position
    local to = quat.euler(0, turn * 2.47) * vec3(10 + 3 * turn, 0, 0)
    local velocity, forward = vec3.zero, walker.forward
    expect_arrival(walker, to, function()
      assert((walker.position - from):cross((to - from):normalized()):length() < 0.05)
      local now = walker.Agent.velocity
      assert(now:length() <= 4 + 1e-6 and now:length() - velocity:length() <= 3 / 60 + 1e-6)
      assert(walker.forward:dot(forward) >= math.cos(4 / 60) - 1e-9)
      velocity, forward = now, walker.forward
    end)
  end
end)

test("a line of enemies holds until it is ordered away", function()
  cairn.spawn { NavGrid = { map = { ".........", ".........", "........." } } }
  local line, attackers = {}, {}
  for z = -1, 1 do
    table.insert(line, agent_at(vec3(0, 0, z), { team = 1 }))
    table.insert(attackers, agent_at(vec3(-4, 0, z)))
    attackers[#attackers].Agent:go_to(vec3(4, 0, z))
  end
  wait(900)
  for index = 1, 3 do
    assert(attackers[index].position.x < 0)
    near(line[index].position, vec3(0, 0, index - 2), 0.01)
    line[index].Agent:go_to(vec3(-4, 0, index - 2))
  end
  finish(attackers)
  near(attackers[2].position, vec3(4, 0, 0), 0.01)
end)

test("an obstacle is a wall to queries, and whoever it covers walks out", function()
  local grid = field(20)
  local inside, visitor = agent_at(vec3(-0.5, 0, 0.5)), agent_at(vec3(9, 0, 0.5))
  wait(2)
  cairn.spawn { NavObstacle = { size = vec3(6, 4, 6) } }
  equal(grid:cost_at(vec3(1, 0, 1)), 0)
  near(grid:nearest_point(vec3(2, 0, 0.5)), vec3(3.5, 0, 0.5))
  walk(visitor, vec3(0, 0, 0))
  equal(visitor.Agent.status, "arrived")
  near(visitor.position, vec3(3.25, 0, 0), 0.6)
  assert(math.max(math.abs(inside.position.x), math.abs(inside.position.z)) >= 3.25)
  cairn.spawn { position = vec3(-6, 0, 0), NavObstacle = { size = vec3(1, 4, 30) } }
  equal(grid:find_path(vec3(8, 0, 0), vec3(-9, 0, 0)), nil)
  assert(grid:nearest_point(vec3(-9, 0, 0)).x > -6)
  for _ = 1, 50 do
    local point = grid:random_point { from = vec3(-9, 0, 0), within = 3 }
    assert(point.x < -6 and point:distance(vec3(-9, 0, 0)) < 3.8 and grid:random_point().x > -6)
  end
end)

test("kinds of agent have their own costs", function()
  local grid = field(21, { kinds = { boat = { 0, 0, 0, 0, 1 }, scout = { 1, 1, 1, 1, 1 } } })
  grid:set_cost(vec3.zero, 5, 6)
  local west, east = vec3(-9, 0, 0), vec3(9, 0, 0)
  assert(grid:path_length(west, east) > 22)
  near(grid:path_length(west, east, { kind = "scout" }), 18)
  listed({ grid:cost_at(vec3.zero), grid:cost_at(vec3.zero, "boat"), grid:cost_at(west, "boat") }, "5 1 0")
  local boat = agent_at(west, { kind = "boat" })
  walk(boat, east)
  equal(boat.Agent.status, "unreachable")
  assert(boat.position:length() < 6.6)
  fails("no kind 'bot'", agent_at, west, { kind = "bot" })
  fails("no NavGrid has the kind 'bot'", cairn.spawn, { NavLink = { kinds = { "bot" } } })
end)

test("an agent flees out of a corner without running past the threat", function()
  field(30)
  local hare, fox = agent_at(vec3(-12, 0, -9)), vec3(-9, 0, -10)
  hare.Agent:flee(fox, 15)
  finish({ hare }, function()
    assert(hare.position:distance(fox) > 2.9)
  end)
  assert(hare.position:distance(fox) >= 15)
end)

test("a group forms up, keeps its formation on the way, and arrives together", function()
  local grid = field(120)
  local all = {}
  for index = 1, 9 do
    all[index] = agent_at(vec3(-50 + math.random() * 6, 0, math.random() * 6), { speed = 5 + index / 3 })
  end
  local function extent()
    local low, high = all[1].position, all[1].position
    for _, entity in ipairs(all) do
      low = vec3(math.min(low.x, entity.position.x), 0, math.min(low.z, entity.position.z))
      high = vec3(math.max(high.x, entity.position.x), 0, math.max(high.z, entity.position.z))
    end
    return high - low, (low + high) / 2
  end
  for leg, case in ipairs { { "line", 0, 16 }, { "shape", 0, 16 }, { "column", 16, 0 }, { "wedge", 6, 6 } } do
    local goal, first = vec3(leg % 2 == 1 and 45 or -45, 0, 3), nil
    grid:move_group(all, goal, { formation = case[1], spacing = 2 })
    finish(all, function()
      local size, middle = extent()
      if math.abs(middle.x) < 10 then
        near(size, vec3(case[2], 0, case[3]), 2)
      end
      for _, entity in ipairs(all) do
        first = first or (entity.Agent.status == "arrived" and cairn.time.tick or nil)
      end
    end)
    assert(cairn.time.tick - first < 45)
    near(select(2, extent()), goal, 1.5)
    wait(30)
    assert(all[1].forward:dot(goal:normalized()) > 0.95)
  end
end)

test("a crowd that has gathered does not stand on the cells' centres", function()
  field(41)
  local all = {}
  for index = 1, 80 do
    all[index] = agent_at(vec3(-15, 0, 0))
    all[index].Agent:go_to(vec3(10, 0, 0))
  end
  finish(all)
  -- It is 1 for a lattice of the grid's pitch, and about 0.1 for as many points at random.
  local real, imaginary = 0, 0
  for _, entity in ipairs(all) do
    real = real + math.cos(2 * math.pi * entity.position.x) / #all
    imaginary = imaginary + math.sin(2 * math.pi * entity.position.x) / #all
  end
  assert(math.sqrt(real * real + imaginary * imaginary) < 0.4)
end)

test("agents drive Characters up stairs, and past each other", function()
  ground(20)
  block(vec3(0, 2.8, -5), vec3(10, 3, 5))
  stairs(vec3(-5.1, 0, -1), 2)
  baked()
  local low, high = vec3(-10, 0, 3), vec3(5, 3, 3)
  local up = cairn.spawn { position = low, Agent = { speed = 3 }, Character = {} }
  local down = cairn.spawn { position = high, Agent = { speed = 3 }, Character = {} }
  up.Agent:go_to(high)
  down.Agent:go_to(low)
  wait(30)
  assert(up.Character.desired_velocity:length() > 2 and up.Character.grounded)
  finish { up, down }
  wait(10)
  near(up.position, high, 0.05)
  near(down.position, low, 0.05)
  equal(up.Character.desired_velocity, vec3.zero)
end)

test("a Character goes round what the grid does not know of, and waits where it cannot", function()
  ground(30)
  baked()
  local function walker_behind(z, size)
    cairn.spawn { position = vec3(0, 1, z), scale = size, Body = { motion = "kinematic" } }
    local walker = cairn.spawn { position = vec3(-6, 0, z), Agent = {}, Character = {} }
    walker.Agent:go_to(vec3(7, 0, z))
    return walker
  end
  local passer, prisoner = walker_behind(-10.5, vec3(1, 2, 2)), walker_behind(10.5, vec3(1, 2, 2))
  for side = -1, 1, 2 do
    cairn.spawn { position = vec3(-5, 1, 10.5 + side * 0.9), scale = vec3(10, 2, 1), Body = { motion = "kinematic" } }
  end
  finish { passer }
  near(passer.position, vec3(7, 0, -10.5), 0.1)
  local waits = 0
  for _ = 1, 300 do
    wait()
    waits = waits + (prisoner.Agent.status == "waiting" and prisoner.Agent.velocity:length() < 0.05 and 1 or 0)
  end
  assert(waits > 240 and prisoner.position.x < 0, waits)
end)

test("agents stand still at a door that an obstacle shuts, and go through when it opens", function()
  cairn.spawn { NavGrid = { map = { "......", "......", "......", "##..##", "......", "......", "......" } } }
  local door = cairn.spawn { NavObstacle = { size = vec3(2, 2, 0.2) } }
  local all = {}
  for index = 1, 5 do
    all[index] = agent_at(vec3(0, 0, 3))
    all[index].Agent:go_to(vec3(0, 0, -3))
  end
  wait(600)
  for _ = 1, 300 do
    wait()
    for _, entity in ipairs(all) do
      equal(entity.Agent.status, "waiting")
    end
  end
  door:destroy()
  finish(all)
  assert(all[5].position.z < -1)
end)

test("an agent goes to the side of what is built on its goal, and its own static body is no wall", function()
  ground(10)
  baked()
  local walker = cairn.spawn { position = vec3(-6, 0, 5), Agent = {}, Body = { motion = "static" } }
  walker.Agent:go_to(vec3(6, 0, 5))
  wait(120)
  block(vec3(4, 0, 3), vec3(8, 3, 7))
  finish { walker }
  equal(walker.Agent.status, "arrived")
  near(walker.position, vec3(3.6, 0, 5), 0.7)
end)

test("a Character is not in the way of its own queries, but is in that of others", function()
  local grid = cairn.spawn({ NavGrid = { map = { "........." } } }).NavGrid
  block(vec3(-5, -1, -1), vec3(5, 0, 1))
  local player = cairn.spawn { Character = {}, NavObstacle = { size = vec3(0.7, 1.8, 0.7), center = vec3(0, 0.9, 0) } }
  local waiter = agent_at(vec3(-3, 0, 0))
  waiter.Agent:go_to(vec3(3, 0, 0))
  wait(60)
  for _, x in ipairs { -4, 4 } do
    near(grid:path_length(player.position, vec3(x, 0, 0)), 4)
    assert(grid:is_clear(player.position, vec3(x, 0, 0)))
    near(grid:nearest_point(vec3(x, 0, 0), { from = player.position }), vec3(x, 0, 0))
  end
  assert(not grid:can_reach(vec3(-4, 0, 0), vec3(4, 0, 0)))
  wait(60)
  assert(waiter.Agent.status == "waiting" and waiter.position.x < 0)
end)

test("costs that were set outlast a change of rules, but not a new level", function()
  local grid = field(5)
  grid:set_cost(vec3(1, 0, 2), 7)
  grid.diagonals = false
  grid.kinds = { scout = { 1 } }
  equal(grid:cost_at(vec3(1, 0, 2)), 7)
  grid:rebuild()
  equal(grid:cost_at(vec3(1, 0, 2)), 1)
end)
