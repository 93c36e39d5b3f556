local terrain = cairn.find("island").Terrain

--- Looks down at a place, with the pointer on it.
local function hover(x, z)
  local place = vec3(x, terrain:height_at(x, z), z)
  local camera = cairn.find("camera")
  camera.position = place + vec3(0, 80, 20)
  camera:look_at(place)
  test.step()
  test.point_at(cairn.spawn { position = place })
  test.step()
  return place
end

test("R raises the ground under the pointer, and F digs", function()
  local place = hover(300, 500)
  test.hold("raise")
  test.step(12)
  test.release("raise")
  test.step()
  -- 25 m/s for a fifth of a second.
  test.near(terrain:height_at(place.x, place.z), place.y + 5, 0.2)
  test.hold("dig")
  test.step(24)
  test.near(terrain:height_at(place.x, place.z), place.y - 5, 0.3)
end)

test("bodies that are dropped and thrown stay on the ground, and a snapshot takes it all back exactly", function()
  hover(300, 500)
  test.hold("shower")
  test.hold("dig")
  test.step(40)
  test.release("shower")
  test.release("dig")
  test.step(130)
  local snapshot = cairn.snapshot()
  local function play()
    test.press("throw")
    test.press("raise")
    test.step(200)
    return cairn.state_hash()
  end
  local unbroken = play()
  test.equal(#cairn.find_tagged("thrown"), 11)
  for _, body in ipairs(cairn.find_tagged("thrown")) do
    assert(body.position.y > terrain:height_at(body.position.x, body.position.z))
  end
  cairn.restore(snapshot)
  test.step(0)
  test.equal(play(), unbroken)
end)

test("1, 2 and 3 show how it is drawn", function()
  for key, view in ipairs { "wireframe", "levels", "freeze" } do
    test.press(tostring(key))
    test.equal(terrain.debug[view], true)
  end
end)
