local player, view = cairn.find("player"), cairn.camera.PlayerCamera

--- Turns the camera towards a point, and walks there.
local function walk_to(x, z)
  test.hold("w")
  test.step_until(function()
    local way = vec3(x - player.position.x, 0, z - player.position.z)
    view.yaw_degrees = math.deg(math.atan2(-way.x, -way.z))
    return way:length() < 0.3
  end)
  test.release("w")
  test.step(10)
end

local function wait_for_ferry(place)
  test.step_until(function()
    return cairn.find("ferry").position:distance(place) < 0.01
  end, 700)
end

test("the stairs and the ferry lead to two gems", function()
  walk_to(-6.5, 7)
  walk_to(-6.5, -5)
  walk_to(-9.5, -7)
  walk_to(-5.6, -8)
  local ferry = cairn.find("ferry").Ferry
  wait_for_ferry(ferry.to)
  wait_for_ferry(ferry.from)
  walk_to(-3.4, -8)
  wait_for_ferry(ferry.to)
  walk_to(9.5, -8)
  test.equal(player.Hiker.gems, 2)
end)

test("the tunnel lets in only who crouches", function()
  walk_to(5.5, 7)
  view.yaw_degrees = 0
  player:teleport(vec3(5.5, 0, 5))
  test.hold("w")
  test.step(90)
  test.equal(player.Hiker.gems, 0)
  test.hold("c")
  test.step(120)
  test.equal(player.Hiker.gems, 1)
end)

test("a crate left on the plate holds the vault open", function()
  walk_to(2, 6.8)
  test.press("grab")
  assert(player.Hands.held)
  walk_to(-0.3, 5.5)
  walk_to(0, -0.8)
  test.press("grab")
  walk_to(1.5, -1)
  walk_to(1.5, -5)
  walk_to(0, -11)
  walk_to(0, -14.6)
  test.equal(player.Hiker.gems, 1)
end)

test("the springboard reaches the pillar", function()
  player:teleport(vec3(11.8, 0, 7))
  walk_to(12, 0)
  test.step(40)
  test.equal(player.Hiker.gems, 1)
end)

test("a snapshot taken in mid-throw plays out the same", function()
  walk_to(2, 6.8)
  test.press("view")
  test.press("grab")
  view.yaw_degrees, view.pitch_degrees = 60, -20
  test.step(20)
  test.press("throw")
  test.hold("w")
  test.step(5)
  local snapshot = cairn.snapshot()
  test.step(120)
  local hash = cairn.state_hash()
  cairn.restore(snapshot)
  test.step(120)
  test.equal(cairn.state_hash(), hash)
end)
