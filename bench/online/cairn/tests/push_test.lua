-- Four players who change their minds all the time, among the game's 500 boxes and among ten times as many.
local function play()
  test.go_online { players = 4, lag = 100 }
  for turn = 0, 39 do
    test.release("d")
    test.hold("d", { player = turn % 4 + 1 })
    test.step(3)
  end
  test.equal(#cairn.find_all("Body") % 500, 5)
end

test("plain", play)

test("grown", function()
  for index = 0, 4499 do
    local column, row = index % 30, math.floor(index / 30) % 30
    local position = vec3(20 + 1.5 * column, 0.5 + math.floor(index / 900), 1.5 * row)
    cairn.spawn { position = position, Model = {}, Body = { can_sleep = false } }
  end
  play()
end)
