local function save(slot, info)
  cairn.save(slot, info)
  test.step(0)
end

local function load(slot)
  assert(cairn.load(slot))
  test.step(0)
end

test("loading calls on_load, and neither init nor shutdown", function()
  local bag = cairn.spawn({ Bag = { gold = 3 } }).Bag
  save("a")
  test.equal(bag.heard, { "init", "on_saved" })
  bag.gold = 9
  load("a")
  test.equal({ bag.gold, bag.heard, shutdowns }, { 3, { "on_load" }, 0 })
end)

test("handles that a script kept lead to the loaded entities, even those destroyed since", function()
  local first = cairn.spawn { name = "first", Bag = {} }
  local second = cairn.spawn { Bag = { friend = first, things = { [first] = "key" } } }
  save(1)
  first:destroy()
  test.step()
  local usurper = cairn.spawn {}
  load(1)
  assert(first.alive and not usurper.alive)
  assert(cairn.find("first") == first and second.Bag.friend == first)
  test.equal(second.Bag.things[first], "key")
end)

test("a table that holds destroyed entities comes back with them, in the same order", function()
  local gone = { cairn.spawn {}, cairn.spawn {}, cairn.spawn {} }
  local bag = cairn.spawn({ Bag = { friend = gone[1] } }).Bag
  bag.things = { list = gone, keys = { [gone[3]] = 3, [gone[1]] = 1 } }
  gone[3]:destroy()
  gone[1]:destroy()
  test.step()
  local hash = cairn.state_hash()
  save("a")
  load("a")
  test.equal(cairn.state_hash(), hash)
  test.equal({ #bag.things.list, bag.things.list[1].alive, bag.things.list[2].alive }, { 3, false, true })
  test.equal(select(2, next(bag.things.keys)), 1)
end)

test("timers by name, tweens and the random generator go on as in the unbroken run", function()
  local walker = cairn.spawn { Walker = {}, Clock = {} }
  cairn.every(0.1, walker.Clock, "on_ring")
  cairn.tween(walker, { scale = vec3(2) }, 1, { ease = "bounce" })
  cairn.time.scale = 0.7
  test.step(10)
  save("a")
  test.step(100)
  local hash, rings = cairn.state_hash(), walker.Clock.rings
  cairn.time.scale = 3
  load("a")
  test.equal(cairn.time.tick, 10)
  test.step(100)
  test.equal({ cairn.state_hash(), rings }, { hash, 12 })
end)

test("a function's timer outlives a load, and one that was started since does not", function()
  local calls = 0
  local function count()
    calls = calls + 1
  end
  local saved = cairn.every(0.1, count)
  save("a")
  local later = cairn.every(0.1, count)
  load("a")
  test.step(30)
  test.equal({ calls, saved.pending, later.pending }, { 5, true, false })
end)

test("the key that asks for a load is not pressed again by it", function()
  local walker = cairn.spawn { Walker = {} }
  save("a")
  test.hold("jump")
  test.step()
  load("a")
  test.step()
  test.equal(walker.Walker.jumps, 0)
end)

test("saves are listed with their info, and deleted", function()
  save("b", { level = 2, at = vec3(1, 2, 3) })
  save("a")
  test.equal(cairn.list_saves(), { { slot = "a" }, { slot = "b", info = { level = 2, at = vec3(1, 2, 3) } } })
  assert(cairn.delete_save("b"))
  test.equal({ cairn.load("b") }, { false, "b.save: does not exist" })
  fails("cannot name a save", cairn.save, "../up")
  fails("holds a function", cairn.save, "a", { print })
end)

test("stored values are apart from saves", function()
  save("a")
  assert(cairn.store("options", { volume = 0.25, keys = { "a", "b" }, on = false }))
  load("a")
  test.equal(cairn.stored("options"), { volume = 0.25, keys = { "a", "b" }, on = false })
  cairn.store("options", nil)
  test.equal(cairn.stored("options"), nil)
  fails("but not", cairn.store, "place", vec3(1))
  fails("but not", cairn.store, "place", 0 / 0)
end)

test("a mesh made in play comes back after it was released", function()
  local id = cairn.mesh.new { positions = { vec3(0, 0, 0), vec3(1, 0, 0), vec3(0, 1, 0) } }
  local shard = cairn.spawn { Model = { asset = id } }
  save("a")
  shard:destroy()
  cairn.assets.release(id)
  test.step()
  assert(not cairn.assets.exists(id))
  load("a")
  test.equal(cairn.mesh.get(shard.Model.asset).positions[2], vec3(1, 0, 0))
end)

test("rollback with corrected input ends where a run with that input would", function()
  local walker = cairn.spawn { Walker = {} }
  local start = cairn.snapshot()
  test.step(0)
  local inputs = {}
  test.hold("right", { value = -1 })
  for tick = 1, 12 do
    test.step()
    inputs[tick] = cairn.input.capture()
  end
  local wanted = cairn.state_hash()
  test.release("right")
  cairn.restore(start)
  test.step(12)
  assert(cairn.state_hash() ~= wanted)

  cairn.restore(start.bytes, inputs)
  test.step(0)
  test.equal(cairn.state_hash(), wanted)
  test.near(walker.position.x, -0.2)
end)

test("injected input takes the devices' place for one tick", function()
  cairn.input.inject { gamepads = { {}, { gamepad_south = 1 } } }
  test.hold("d")
  test.step()
  test.equal({ cairn.input.player(2).pressed("jump"), cairn.input.down("d") }, { true, false })
  test.equal(cairn.input.capture().controls, { d = 1 })
  test.step()
  test.equal({ cairn.input.down("jump"), cairn.input.down("d") }, { false, true })
  fails("there is no control 'spce'", cairn.input.inject, { controls = { spce = 1 } })
end)

test("what is no snapshot is refused", function()
  fails("cannot be restored yet", cairn.restore, cairn.snapshot())
  fails("is not a Cairn save", cairn.restore, "nonsense")
  fails("expected a snapshot", cairn.restore, {})
end)
