test("the light circles the three strips", { size = { 400, 225 } }, function()
  local light = cairn.find_all("Circler")[1]
  test.step()
  local before = light.forward
  test.step(math.floor(60 * math.pi / light.Circler.speed))
  test.near(light.forward, before * vec3(-1, 1, -1), 0.01)
  test.screenshot("from_behind")
end)
