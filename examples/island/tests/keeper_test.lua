local ground = require("land.ground")
local plan = require("land.plan")
local player = require("tests.player")
local rules = require("rules")

player.choose("new_game")
player.wait(0.5)

local keeper = player.keeper()

--- Skips a walk that win_test.lua makes.
local function put_keeper(place)
  keeper:teleport(ground.at(place) + vec3(0, 0.1, 0))
  player.wait(0.4)
end

test("a stone that is thrown at the cairn, or put down by it, is built in", function()
  for count, button in ipairs { "throw", "use" } do
    put_keeper(plan.heaps[2].place + vec3(0, 0, -2))
    player.pick_up_stone()
    put_keeper(plan.beacon + vec3(0, 0, button == "throw" and 7 or 3))
    player.run_straight(plan.beacon, 0, 10)
    player.stand()
    player.look_towards(plan.beacon)
    test.press(button)
    player.wait(1.5)
    test.equal(cairn.find("beacon").Beacon.stones, count)
  end
end)

test("a throw clears a cliff", function()
  local stone = player.pick_up_stone()
  put_keeper(vec3(-5, 0, 17))
  player.throw_at(vec3(-5, 0, 0))
  player.wait(3)
  assert(stone.position.y > plan.cliffs[1].height - 0.3)
end)

test("a boulder lies still until it is heaved, and a drop breaks it", function()
  local boulders = cairn.find_all("Boulder")
  player.wait(5)
  for index, boulder in ipairs(boulders) do
    assert(boulder.Body.sleeping and ground.at(boulder.position):distance(ground.at(plan.boulders[index])) < 0.5)
  end
  local stones = #cairn.find_all("Stone")
  put_keeper(plan.boulders[2] + vec3(0, 0, -3))
  player.topple(plan.boulders[2], vec3(0, 0, 1))
  test.equal(#cairn.find_all("Stone"), stones + rules.stones_in_boulder)
end)

test("a boulder that goes over the sea cliff gives nothing", function()
  local boulder, stones = cairn.find_all("Boulder")[3], #cairn.find_all("Stone")
  boulder.position = ground.at(vec3(35, 0, -13)) + vec3(0, 1.2, 0)
  put_keeper(vec3(35, 0, -9))
  player.topple(boulder.position, vec3(0, 0, -1))
  test.equal(#cairn.find_all("Stone"), stones)
end)

test("the crew goes the long way round the boulder in the notch", function()
  local worker, farthest_west = cairn.find_all("Worker")[1], 0
  test.step_until(function()
    farthest_west = math.min(farthest_west, worker.position.x)
    return worker.position.y > plan.cliffs[1].height - 0.3
  end, 3000)
  assert(farthest_west < -25)
end)

test("the sea puts out the torch, and washes the keeper back", function()
  player.take_torch()
  test.hold("ahead", { value = -1 })
  test.step_until(function()
    return not keeper.Hands.torch
  end)
  assert(keeper.position:distance(ground.at(plan.start)) < 0.5)
end)

test("the whistle hurries those who hear it for a while, and then needs a rest", function()
  local worker = cairn.find_all("Worker")[1]
  local function pace()
    return worker.Agent.speed / (worker.Worker.job == "carrying" and rules.laden_speed or rules.worker_speed)
  end
  test.press("whistle")
  test.near(pace(), rules.whistle.speed_up)
  player.wait(rules.whistle.seconds)
  put_keeper(worker.position)
  test.press("whistle")
  test.near(pace(), 1)
end)

test("the crew delivers while the keeper stands at the foot of the cairn", function()
  put_keeper(plan.beacon + vec3(4, 0, 0))
  test.step_until(function()
    return cairn.find("beacon").Beacon.stones == rules.group_size
  end, 4000)
end)
