local hiker = cairn.find_all("Player")[1]

local function pace()
  local before = hiker.position
  test.step(60)
  return hiker.position:distance(before)
end

test("it walks, runs with Shift and stands", function()
  test.hold("ahead")
  test.step(60)
  test.near(pace(), 1.2, 0.01)
  assert(hiker.Player.steps >= 2)
  test.hold("run")
  test.step(60)
  test.near(pace(), 4, 0.01)
  test.release("ahead")
  test.step(60)
  test.equal(pace(), 0)
end)

test("Space waves, and the wave ends", function()
  test.press("ahead")
  test.press("wave")
  test.step_until(function()
    return hiker.Animator:joint_position("Hand.L").y > hiker.Animator:joint_position("Neck").y
  end, 60)
  test.step_until(function()
    return not hiker.Animator:playing("greeting")
  end)
end)

test("its clips go by the game's time", function()
  test.press("ahead")
  test.step(60)
  for _, scale in ipairs { 0, 0.25, 2 } do
    hiker.Animator:play("Walk", { fade = 0, restart = true })
    cairn.time.paused, cairn.time.scale = scale == 0, math.max(scale, 0.25)
    test.step(12)
    test.near(hiker.Animator.time, 0.2 * scale)
  end
end)

test("C adds a crowd, and a snapshot in the middle of a wave goes on exactly", function()
  test.press("wave")
  test.step(10)
  local snapshot = cairn.snapshot()
  local function play()
    test.press("crowd")
    test.step(30)
    return cairn.state_hash()
  end
  local unbroken = play()
  test.equal(#cairn.find_all("Walker"), 1001)
  cairn.restore(snapshot)
  test.step(0)
  test.equal(play(), unbroken)
end)

test("C again removes the crowd", function()
  for _, walkers in ipairs { 1001, 1 } do
    test.press("crowd")
    test.step(2)
    test.equal(#cairn.find_all("Walker"), walkers)
  end
end)
