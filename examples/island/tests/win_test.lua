local plan = require("land.plan")
local player = require("tests.player")
local rules = require("rules")

local SOUTH = vec3(0, 0, 1)
local game, menus = cairn.find("game").Game, cairn.find("game").Menus

local function beacon()
  return cairn.find("beacon").Beacon
end

local function wait_for_result()
  test.step_until(function()
    return menus.page == "result"
  end)
  return cairn.find("verdict").Text.text
end

--- Fails if two of the crew ever overlap.
local function wait_for_cairn()
  local crew = cairn.find_all("Worker")
  while not beacon():is_whole() do
    test.equal(game.phase, "playing")
    for _, worker in ipairs(crew) do
      test.equal(#cairn.find_near(worker.position, 2 * worker.Agent.radius - 0.01, { part = "Worker" }), 1)
    end
    test.step(5)
  end
end

test("finding the crew, breaking boulders and lighting the beacon brings the ship home", function()
  player.choose("new_game")
  player.run_to(plan.castaways[1])
  player.run_to(plan.castaways[2])
  player.topple(plan.boulders[1], SOUTH)
  player.topple(plan.boulders[4], SOUTH)
  player.topple(plan.boulders[5], SOUTH)
  player.lower_bridge()
  player.run_to(plan.castaways[3])
  player.topple(plan.boulders[3], SOUTH)
  player.take_torch()
  player.run_to(plan.beacon + vec3(0, 0, -4))

  test.press("use")
  test.equal(game.phase, "playing")
  wait_for_cairn()
  test.press("use")
  test.equal(game.phase, "won")
  test.equal(wait_for_result(), "The ship is home")
  assert(game.elapsed < rules.daylight * 2 / 3, "it should leave time to spare for a player who is new to it")
  test.near(cairn.stored("best"), game.elapsed)
  for _, worker in ipairs(cairn.find_all("Worker")) do
    test.equal(worker.Worker.job, "cheering")
  end
  player.wait(6)
  assert(cairn.find("ship").position:distance(plan.jetty) < 25)

  player.choose("title")
  test.equal({ game.phase, menus.page }, { "title", "title" })
end)

test("left to themselves the crew carry what lies at the camp, and night falls", function()
  player.choose("new_game")
  player.wait(rules.daylight - 1)
  test.equal({ game.phase, beacon().stones }, { "playing", plan.heaps[1].stones })
  test.equal(wait_for_result(), "Night has fallen")
  test.equal(cairn.stored("best"), nil)

  player.choose("new_game")
  test.equal({ game.phase, beacon().stones }, { "playing", 0 })
end)
