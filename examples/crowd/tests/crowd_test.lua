local function trips()
  local count = 0
  for _, entity in ipairs(cairn.find_all("Walker")) do
    count = count + entity.Walker.trips
  end
  return count
end

local function grid()
  return cairn.find("level").NavGrid
end

local function point_at(place)
  -- The camera is positioned in the first tick.
  test.step()
  test.point_at(cairn.spawn { position = place })
  test.step()
end

test("the idler steps aside and goes back", function()
  local idler = cairn.find("idler")
  local home = idler.position
  test.step_until(function()
    return math.abs(idler.position.z - home.z) > 0.9
  end)
  test.step_until(function()
    return idler.position:distance(home) < 0.01
  end)
  test.equal(idler.Agent.status, "idle")
end)

test("no two bodies ever overlap", function()
  for _ = 1, 300 do
    test.step(3)
    for _, entity in ipairs(cairn.find_all("Walker")) do
      test.equal(#cairn.find_near(entity.position, 2 * entity.Agent.radius, { part = "Walker" }), 1)
    end
  end
end)

test("S makes them selfish, and they jam", function()
  local start = cairn.snapshot()
  test.step(2400)
  local cooperative = trips()
  assert(cooperative > 50)
  cairn.restore(start)
  test.step(0)
  test.press("selfish")
  test.step(2400)
  assert(trips() < cooperative / 4)
end)

test("a click selects an agent, and another sends it", function()
  local idler = cairn.find("idler")
  test.step()
  point_at(idler.position + vec3(0, 0.45, 0))
  test.press("pick")
  assert(idler.Walker.selected)
  local goal = grid():cell_center(28, 14)
  point_at(goal)
  test.press("pick")
  test.step_until(function()
    return idler.Agent.status == "arrived"
  end)
  test.near(idler.position, goal)
end)

test("A selects all, and then none", function()
  for _, selected in ipairs { true, false } do
    test.press("pick_all")
    for _, entity in ipairs(cairn.find_all("Walker")) do
      test.equal(entity.Walker.selected, selected)
    end
  end
end)

test("C drops a crate, which they walk round", function()
  local place = grid():nearest_point(grid():cell_center(12, 6))
  point_at(place)
  test.press("crate")
  test.press("paths")
  test.step(120)
  local crate = cairn.find_all("NavObstacle")[1]
  test.near(crate.position, place + vec3(0, 0.45, 0), 0.1)
  for _ = 1, 300 do
    test.step(3)
    test.equal(cairn.find_near(place, 0.7, { part = "Walker" }), {})
  end
end)

test("T fills a town, which a snapshot takes back exactly", function()
  test.press("town")
  test.equal(#cairn.find_all("Walker"), 2000)
  test.step(30)
  local snapshot = cairn.snapshot()
  local function play()
    test.step(60)
    test.press("crate")
    test.step(60)
    return cairn.state_hash()
  end
  local unbroken = play()
  cairn.restore(snapshot)
  test.step(0)
  test.equal(play(), unbroken)
  test.press("town")
  test.equal(#cairn.find_all("Walker"), 50)
end)
