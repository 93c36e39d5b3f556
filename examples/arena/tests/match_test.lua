local match, ball = cairn.find("match").Match, cairn.find("ball")

local function is_playing()
  return match.playing
end

test("a dash into the ball scores, and the teams line up again", function()
  test.step_until(is_playing)
  ball:teleport(vec3(11, 0.65, 1.5))
  ball.Body.velocity = vec3.zero
  cairn.find("pawn1"):teleport(vec3(9, 0.7, 1.5))
  test.hold("d")
  test.press("left_shift")
  test.step_until(function()
    return match.banner == "GOAL!"
  end, 60)
  test.equal(match.score, { 1, 0 })
  test.step_until(function()
    return match.banner == "3"
  end)
  test.near(cairn.find("pawn1").position.x, -5, 0.01)
end)

test("two players share the keyboard", function()
  test.hold("w")
  test.hold("down")
  test.step_until(is_playing)
  test.press("enter")
  test.step(20)
  local first, second = cairn.find("pawn1").position, cairn.find("pawn2").position
  assert(first.z < 0.5 and first.y < 0.8)
  assert(second.z > -0.5 and second.y > 2)
end)

test("the computer plays a match to its end, and another begins", function()
  match.clock = 10
  test.step_until(function()
    return match.banner:find("wins")
  end, 7200)
  test.step_until(is_playing)
  test.equal(match.score, { 0, 0 })
end)
