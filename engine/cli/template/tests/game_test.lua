-- Run these with `cairn test`. Each starts the game afresh, with no window.

test("rolling over a gem collects it", function()
  local score = cairn.find("score").Score
  test.hold("right")
  test.step_until(function()
    return score.gems == 1
  end)
  test.equal(#cairn.find_all("Gem"), 7)
end)

test("the ball jumps from the floor, but not from the air", function()
  local ball = cairn.find("ball")
  test.step(60)
  test.press("jump")
  test.step(15)
  local rising = ball.Body.velocity.y
  assert(rising > 0 and ball.position.y > 1)
  test.press("jump")
  assert(ball.Body.velocity.y < rising)
end)
