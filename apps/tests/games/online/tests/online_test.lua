local BAD_LINK = { players = 3, lag = 150, jitter = 30, loss = 5 }

local function on_each(machines, line, expected)
  for machine = 1, machines do
    test.equal(test.on(machine, line), expected)
  end
end

test("offline, local players are announced", function()
  test.step()
  test.equal(game.joined, { 1 })
  test.hold("x", { player = 1, value = -1 })
  test.hold("x", { player = 2 })
  test.step(15)
  test.equal(game.joined, { 1, 2 })
  test.near(cairn.find("pawn1").Body.velocity.x, -4, 0.5)
  test.near(cairn.find("pawn2").Body.velocity.x, 4, 0.5)
end)

test("every tap reaches every machine once over a bad link", function()
  test.go_online(BAD_LINK)
  for _ = 1, 20 do
    test.press("jump", { player = 2 })
    test.press("fire", { player = 3 })
    test.step(7)
  end
  test.step(60)
  on_each(3, "game.jumps[2], game.jumps[1], game.shots", "20\tnil\t20")
  assert(cairn.net.status().rollbacks > 10)
  test.near(cairn.net.status().ping, 150, 30)
end)

test("a local part runs once for each tick of time, with its own player", function()
  test.go_online(BAD_LINK)
  local before = tonumber(test.on(3, "cairn.find('eye').Eye.ticks"))
  for tick = 1, 200 do
    test.hold("x", { player = 2, value = tick % 20 < 10 and 1 or -1 })
    test.step()
  end
  test.near(tonumber(test.on(3, "cairn.find('eye').Eye.ticks")) - before, 200, 2)
  test.equal(test.on(3, "cairn.net.local_player"), "3")
  test.equal(test.on(3, "cairn.input.axis('x')"), "0")
end)

test("a message is input, offline and online", function()
  cairn.net.send("alone")
  test.step()
  test.go_online(BAD_LINK)
  test.on(2, "cairn.net.send { team = 'red', at = vec3(1, 2, 3) }")
  test.step(60)
  test.equal(game.said, { { 1, "alone" }, { 2, { team = "red", at = vec3(1, 2, 3) } } })
  on_each(3, "#game.said", "2")
  assert(select(2, pcall(cairn.net.send, ("x"):rep(2000))):find("takes up to 1024 bytes"))
end)

test("each player's own bindings apply", function()
  test.go_online { players = 2 }
  test.on(2, "cairn.input.bind('jump', { 'j' })")
  test.press("j", { player = 2 })
  test.press("j", { player = 1 })
  test.step(20)
  on_each(2, "game.jumps[1], game.jumps[2]", "nil\t1")
end)

test("a late joiner gets variables and coroutines, and a leaver plays on alone", function()
  test.go_online { players = 2, lag = 80 }
  test.press("jump", { player = 2 })
  test.step(300)
  test.go_online { players = 3, lag = 80 }
  test.step(10 * 60 + 30 - cairn.time.tick)
  test.equal(test.on(3, "game.jumps[2], game.rounds, cairn.find('eye').Eye.loads"), "1\t5\t1")
  test.on(2, "cairn.net.leave()")
  test.step(60)
  test.equal(game.left, { 2 })
  test.equal(test.on(2, "cairn.net.status().state, cairn.net.local_player, game.left"), "offline\t1\t{2, 3}")
end)

test("a guest from a menu goes offline when its host leaves", function()
  test.go_online { players = 2 }
  test.on(2, "cairn.net.leave()")
  test.step(30)
  test.on(2, ("cairn.net.join { address = %q, code = 'wrong' }"):format(cairn.net.status().address))
  test.step(60)
  assert(test.on(2, "cairn.net.status().problem"):find("the code is wrong"))
  test.on(2, ("cairn.net.join { address = %q, code = 'TEST' }"):format(cairn.net.status().address))
  test.step(60)
  test.equal(game.joined, { 1, 2, 2 })
  cairn.net.leave()
  test.step(30)
  test.equal(test.on(2, "cairn.net.status().state, cairn.net.status().problem"), "offline\tthe host has ended the game")
end)

test("a search lists a host that asks for that", function()
  test.go_online { players = 2 }
  test.on(2, "cairn.net.leave() cairn.net.search()")
  test.step(120)
  test.equal(test.on(2, "#cairn.net.games()"), "0")
  cairn.net.host { players = 4, listed = true }
  test.step()
  test.on(2, "cairn.net.search()")
  test.step(120)
  test.equal(test.on(2, "cairn.net.games()[1].title, cairn.net.games()[1].players"), "Pawns\t1")
end)

--- Player 2 sets a trap, and calls it off so late that the host springs it on a guess.
local function spring(action, is_called_off)
  cairn.spawn { name = "trap", Trap = { action = action } }
  test.go_online { players = 2, lag = 300 }
  test.on(1, "cairn.spawn { name = 'tag', parent = cairn.find('pawn1'), local_only = true, Tag = {} }")
  test.press("g", { player = 2 })
  test.step(37)
  test.press(is_called_off and "h" or "j", { player = 2 })
  test.step(90)
  assert(cairn.session.springs >= 1)
end

test("a wrong guess that kills a player leaves no trace", function()
  spring("kill", true)
  local tag = cairn.find("tag")
  test.equal(tag.parent, cairn.find("pawn1"))
  assert(tag.visible)
  local ticks = tag.Tag.ticks
  test.step(5)
  test.equal(tag.Tag.ticks, ticks + 5)
  test.equal(cairn.find("eye").Eye.loads, 0)
end)

test("a right guess that kills a player tells local parts once", function()
  spring("kill", false)
  test.equal(cairn.find("tag"), nil)
  test.equal(cairn.find("eye").Eye.loads, 1)
end)

test("a wrong guess that ends the level writes nothing, and the camera stays", function()
  spring("leave_level", true)
  on_each(2, "#cairn.list_saves(), cairn.stored('best'), cairn.find('eye').visible", "0\tnil\ttrue")
  test.equal(cairn.find("other level"), nil)
end)

test("only the host writes what a confirmed tick saves", function()
  spring("leave_level", false)
  test.equal(test.on(1, "#cairn.list_saves(), cairn.stored('best'), cairn.find('eye')"), "1\t1\tnil")
  test.equal(test.on(2, "#cairn.list_saves(), cairn.stored('best'), cairn.find('eye')"), "0\tnil\tnil")
end)

test("a wrong guess does not quit", function()
  spring("quit", true)
  test.equal(test.exit_code(), nil)
end)

test("an error in a wrong guess does not end the game", function()
  spring("fail", true)
  test.equal(cairn.net.status().state, "playing")
end)

test(
  "a late joiner has the local entities that shared code has spawned, and not those that it has destroyed",
  function()
    test.go_online { players = 2, lag = 100 }
    cairn.net.send("next level")
    test.step(60)
    test.go_online { players = 3, lag = 100 }
    on_each(3, "cairn.find('eye'), #cairn.find_all('Camera'), cairn.find('lamp').parent.name", "nil\t1\tlevel")
    on_each(3, "cairn.find('score').parent.name, cairn.find('score').Text.text", "hud\t0")
    cairn.net.send("point")
    test.step(60)
    on_each(3, "cairn.find('score').Text.text", "1")
  end
)

test("shared code sees no machine's own window", function()
  test.go_online { players = 2 }
  test.on(2, "cairn.window.fullscreen = true")
  cairn.net.send("window")
  test.step(30)
  on_each(2, "game.is_fullscreen", "false")
end)

test("shared code that reads a stored value as nil does not replace it", function()
  cairn.store("best", 1000)
  test.go_online { players = 2 }
  test.on(2, "cairn.net.send('score')")
  test.step(30)
  cairn.net.leave()
  test.step(2)
  test.equal({ cairn.stored("best"), cairn.stored("last") }, { 1000, 5 })
end)

local function step_with_wrong_guesses(ticks)
  for tick = 1, ticks do
    test.press("jump", { player = tick % 2 + 1 })
  end
end

test("what local code makes for a new scene outlasts rollbacks across the change", function()
  test.go_online { players = 2, lag = 150 }
  test.on(2, "cairn.net.send('banner')")
  step_with_wrong_guesses(60)
  on_each(2, "cairn.find('level banner') ~= nil", "true")
end)

test("local emitters end by themselves, whatever is taken back", function()
  test.go_online { players = 2, lag = 150 }
  for _ = 1, 10 do
    test.on(
      2,
      "cairn.spawn { local_only = true, Particles = { duration = 0.1, lifetime = 0.1, destroy_at_end = true } }"
    )
    step_with_wrong_guesses(3)
  end
  step_with_wrong_guesses(60)
  test.equal(test.on(2, "#cairn.find_all('Particles')"), "0")
end)

test("a guest is not left with a popup that was showing as it joined", function()
  test.go_online { players = 2 }
  test.on(2, "cairn.net.send('popup')")
  test.step(20)
  test.equal(test.on(1, "#cairn.find_all('Text')"), "1")
  test.go_online { players = 3 }
  test.step(300)
  on_each(3, "#cairn.find_all('Text')", "0")
end)
