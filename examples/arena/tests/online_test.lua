local match = cairn.find("match").Match

local function link(players)
  return { players = players, lag = 120, jitter = 30, loss = 5 }
end

test("a guest scores on a bad link, and one who joins late sees the score", function()
  test.step_until(function()
    return match.playing
  end)
  -- Pawns that stand still leave the shot to player 2.
  for _, pawn in ipairs(cairn.find_all("Pawn")) do
    pawn.Pawn.has_player, pawn.Pawn.idle = true, 0
    pawn.Pawn.frozen = pawn.name ~= "pawn2"
  end
  cairn.find("pawn2"):teleport(vec3(-10, 0.7, 1))
  cairn.find("ball"):teleport(vec3(-12, 0.65, 1))
  cairn.find("ball").Body.velocity = vec3.zero

  test.go_online(link(2))
  test.hold("across", { player = 2, value = -1 })
  test.step_until(function()
    return match.score[2] == 1
  end)
  test.go_online(link(3))
  test.step(30)
  test.equal(test.on(3, 'cairn.find("score2").Text.text'), "1")
  test.equal(test.on(3, 'cairn.find("hud").Hud.own_player'), "3")
end)

test("a fifth player gets a pawn, which goes when they leave", function()
  test.go_online(link(5))
  test.step_until(function()
    return cairn.find("pawn5")
  end)
  test.on(5, 'cairn.find("menu"):send("leave")')
  test.step_until(function()
    return not cairn.find("pawn5")
  end)
end)
