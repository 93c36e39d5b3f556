local function count()
  return #cairn.find_all("Prop")
end

test("each key rains its own shape", function()
  for _, shape in ipairs { "box", "sphere", "cylinder", "capsule", "cone" } do
    local before = count()
    test.press(shape)
    local props = cairn.find_all("Prop")
    test.equal(#props, before + 5)
    test.equal(props[#props].Body.shapes[1].type, shape)
  end
end)

test("a click launches a ball towards the pointer", function()
  local pixel = vec3(900, 300, 0)
  test.click(pixel)
  local props = cairn.find_all("Prop")
  test.near(props[#props].Body.velocity:normalized(), cairn.camera.Camera:ray(pixel).direction, 0.02)
end)

test("reset brings back the opening", function()
  local opening = count()
  test.press("compound")
  test.equal(count(), opening + 1)
  test.press("reset")
  test.equal(count(), opening)
end)
