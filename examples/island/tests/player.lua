-- Plays as a person does: it looks at the world, and changes it only through the game's actions and axes.

local plan = require("land.plan")

local player = {}

local LEVEL = vec3(1, 0, 1)

function player.keeper()
  return cairn.find("keeper")
end

--- Clicks the button of that name on the page that is shown.
function player.choose(name)
  test.click(cairn.find(cairn.find("game").Menus.page .. " page"):find(name))
end

function player.wait(seconds)
  test.step(math.floor(seconds * 60))
end

local function steer(direction)
  local right = cairn.camera.right
  test.hold("across", { value = direction:dot(right) })
  test.hold("ahead", { value = direction:dot(vec3.up:cross(right)) })
end

--- Returns whether it arrived.
function player.run_straight(point, within, most_ticks)
  for _ = 1, most_ticks or 400 do
    local way = (point - player.keeper().position) * LEVEL
    if way:length() < within then
      return true
    end
    steer(way:normalized())
    test.step()
  end
  return false
end

function player.stand()
  test.release("across")
  test.release("ahead")
  test.step(10)
end

--- Follows the crew's navigation grid, which does not include boulders.
function player.run_to(point)
  local grid = cairn.find("paths").NavGrid
  local path =
    grid:find_path(grid:nearest_point(player.keeper().position), grid:nearest_point(point), { smooth = false })
  for _, step in ipairs(assert(path, "there is no way to " .. tostring(point))) do
    assert(player.run_straight(step, 0.6), "stuck on the way to " .. tostring(step))
  end
  player.stand()
end

function player.look_towards(point)
  test.step_until(function()
    local off = ((point - player.keeper().position) * LEVEL):normalized()
    local right, ahead = off:dot(cairn.camera.right), off:dot(cairn.camera.forward)
    test.hold("gamepad_right_x", { value = right > 0 and 0.6 or -0.6 })
    return math.abs(right) < 0.03 and ahead > 0
  end)
  test.release("gamepad_right_x")
end

--- Pushes the boulder that started at a given point in one direction, until it breaks.
function player.topple(place, direction)
  local boulder = cairn.find_near(place, 13, { part = "Boulder" })
  table.sort(boulder, function(first, second)
    return ((first.position - place) * LEVEL):length() < ((second.position - place) * LEVEL):length()
  end)
  boulder = boulder[1]
  player.run_to(boulder.position - direction * 2.5)
  test.step_until(function()
    return not boulder.alive or boulder.position.y < player.keeper().position.y or player.heave(boulder, direction)
  end, 12)
  test.step_until(function()
    return not boulder.alive
  end)
end

function player.heave(boulder, direction)
  player.run_straight(boulder.position - direction * 2, 0.3, 60)
  player.stand()
  test.press("use")
  player.wait(1)
end

function player.pick_up_stone()
  for _, stone in ipairs(cairn.find_near(player.keeper().position, 100, { part = "Stone" })) do
    if stone.Body and not stone.Stone.claimed_by then
      player.run_to(stone.position)
      test.press("use")
      return assert(player.keeper().Hands.stone)
    end
  end
  error("there is no stone to pick up")
end

function player.throw_at(point)
  player.look_towards(point)
  test.press("throw")
end

function player.lower_bridge()
  player.pick_up_stone()
  player.run_to(plan.bridge.hinge - vec3(11, 0, 0))
  player.throw_at(plan.bridge.hinge)
  test.step_until(function()
    return not cairn.find("bridge").Bridge
  end)
end

function player.take_torch()
  player.run_to(plan.campfire + vec3(-2, 0, 0))
  test.press("use")
  assert(player.keeper().Hands.torch)
end

return player
