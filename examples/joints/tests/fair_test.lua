local function broken(name)
  local count = 0
  for _, entity in ipairs(cairn.find_all("Joint")) do
    count = count + (entity.name == name and entity.Joint.broken and 1 or 0)
  end
  return count
end

test("the wall stands until the ball hits it, and the bridge bears the doll", function()
  test.step(40)
  test.equal(broken("brick"), 0)
  test.step(200)
  assert(broken("brick") > 5)
  test.equal(broken("plank"), 0)
  assert(cairn.find("doll").position.y > 1)
end)

test("the buggy drives ahead, and turns right", function()
  local buggy = cairn.find("buggy")
  test.hold("throttle")
  test.step(50)
  assert(buggy.position.x < 2.5)
  test.release("throttle")
  test.hold("steer")
  test.step(40)
  assert(buggy.Body.angular_velocity.y < -0.5)
end)

test("dragging lifts what is under the pointer", function()
  local buggy = cairn.find("buggy")
  test.point_at(buggy)
  test.step()
  test.hold("grab")
  test.step(2)
  test.point_at(cairn.find("sails"))
  test.step(120)
  assert(buggy.position.y > 3)
  test.release("grab")
  test.step(180)
  assert(buggy.position.y < 3)
end)

test("a snapshot taken as the wall breaks plays out the same", function()
  local function play()
    test.press("doll")
    test.step(90)
    return cairn.state_hash()
  end
  test.step_until(function()
    return broken("brick") > 0
  end)
  local snapshot = cairn.snapshot()
  local hash = play()
  cairn.restore(snapshot)
  test.equal(play(), hash)
end)
