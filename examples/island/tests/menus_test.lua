local plan = require("land.plan")
local player = require("tests.player")

local function game()
  return cairn.find("game").Game
end

local function page()
  return cairn.find("game").Menus.page
end

--- The positions of the characters and objects.
local function census()
  local places = { player.keeper().position, game().elapsed }
  for _, part in ipairs { "Worker", "Stone", "Boulder" } do
    for _, entity in ipairs(cairn.find_all(part)) do
      table.insert(places, entity.world_position)
    end
  end
  return places
end

test("a game that is saved and left goes on as it would have", function()
  assert(not cairn.find("continue").visible)
  player.choose("new_game")
  player.pick_up_stone()
  player.run_to(plan.castaways[1])
  test.press("pause")
  player.choose("save")
  local later = game().elapsed + 10
  local function play_on()
    test.step_until(function()
      return game().elapsed >= later
    end, 700)
    return census()
  end
  local unbroken = play_on()

  test.press("pause")
  player.choose("new_game")
  test.equal(#cairn.find_all("Castaways"), 3)
  player.wait(require("rules").daylight + 7)
  player.choose("title")
  player.choose("continue")
  test.equal({ game().phase, page(), #cairn.find_all("Castaways") }, { "playing", "none", 2 })
  assert(player.keeper().Hands.stone and cairn.input.relative_mouse)
  test.equal(play_on(), unbroken)
end)

test("Save and leave goes to the title, and Continue comes back with the player's newer settings", function()
  player.choose("new_game")
  player.run_to(plan.crew)
  local place = player.keeper().position
  test.press("pause")
  player.choose("save_and_leave")
  test.step()
  test.equal({ game().phase, page() }, { "title", "title" })
  test.equal(cairn.ui.focus, cairn.find("continue"))

  player.choose("settings")
  test.press("left")
  test.press("left")
  test.near(cairn.sound.get_volume("master"), 0.9)
  player.choose("plain")
  test.press("back")
  player.choose("continue")
  test.equal(game().phase, "playing")
  test.near(player.keeper().position, place, 0.001)
  test.near(cairn.sound.get_volume("master"), 0.9)
  assert(cairn.find("sun").Sun.plain)
  test.press("pause")
  test.equal(cairn.ui.focus, cairn.find("resume"))
end)

test("a gamepad starts, pauses and resumes, and the pause stops the sun and the crew", function()
  test.step()
  test.press("gamepad_south")
  test.equal(game().phase, "playing")
  player.wait(4)
  test.press("gamepad_start")
  local before, lateness = census(), cairn.find("sun").Sun.lateness
  player.wait(2)
  test.equal({ page(), census(), cairn.find("sun").Sun.lateness }, { "pause", before, lateness })
  test.press("gamepad_east")
  player.wait(1)
  assert(page() == "none" and game().elapsed > before[2] + 0.9)
end)

test("a gamepad quits from the title", function()
  test.step()
  test.press("gamepad_up")
  test.hold("gamepad_south")
  test.step()
  test.equal(test.exit_code(), 0)
end)

test("the title and the first view look as they should", { size = { 480, 270 } }, function()
  test.step(30)
  test.screenshot("title")
  player.choose("new_game")
  test.step(30)
  test.screenshot("start")
end)
