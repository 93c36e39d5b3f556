test("a pause stops updates, timers and physics, but not what is real_time", function()
  local both = cairn.spawn { Clock = {}, WallClock = {}, Body = {} }
  cairn.every(0.5, both.Clock, "on_ring")
  cairn.every(0.5, both.WallClock, "on_ring")
  cairn.time.paused = true
  test.step(60)
  test.equal({ both.Clock.updates, both.Clock.rings, both.position, cairn.time.seconds }, { 0, 0, vec3(0), 0 })
  test.equal({ both.WallClock.updates, both.WallClock.rings, cairn.time.tick }, { 60, 2, 60 })
  cairn.time.paused = false
  test.step(30)
  test.equal(both.Clock.rings, 1)
end)

test("at a tenth of the pace, ten seconds are one", function()
  local both = cairn.spawn { Clock = {}, WallClock = {}, Body = { linear_damping = 0 } }
  cairn.after(1, both.Clock, "on_ring")
  cairn.time.scale = 0.1
  test.step(599)
  test.equal(both.Clock.rings, 0)
  test.step()
  test.equal(both.Clock.rings, 1)
  test.near(both.Clock.seconds, 1)
  test.near(both.WallClock.seconds, 10)
  test.near(both.position.y, -9.81 / 2, 0.02)
  fails("from 0.001 to 10", function()
    cairn.time.scale = -1
  end)
end)

test("a timer by name is cancelled by name", function()
  local clock = cairn.spawn({ Clock = {} }).Clock
  cairn.every(0.1, clock, "on_ring")
  cairn.cancel(clock, "on_ring")
  test.step(20)
  test.equal(clock.rings, 0)
  fails("there is no field 'on_rign'", cairn.cancel, clock, "on_rign")
end)

test("a tween ends exactly on its goal, and sends one message", function()
  local box = cairn.spawn { Clock = {} }
  local turned = quat.axis_angle(vec3.up, 2)
  cairn.tween(box, { position = vec3(6, 0, 0), rotation = turned }, 1, { ease = "linear", done = "ring" })
  test.step(15)
  test.near(box.position, vec3(1.5, 0, 0))
  test.near(box.rotation, quat.axis_angle(vec3.up, 0.5))
  test.step(44)
  test.equal(box.Clock.rings, 0)
  test.step()
  test.equal({ box.position, box.rotation, box.Clock.rings }, { vec3(6, 0, 0), turned, 1 })
end)

test("every ease is continuous from start to goal, and stays within the field's range", function()
  for _, ease in ipairs { "linear", "in", "out", "in_out", "back", "bounce", "elastic" } do
    local bag = cairn.spawn({ Bag = {} }).Bag
    cairn.tween(bag, { gold = 1, level = 10 }, 5, { ease = ease })
    for _ = 1, 300 do
      local before = bag.gold
      test.step()
      test.near(bag.gold, before, 0.07)
    end
    test.equal({ bag.gold, bag.level }, { 1, 10 })
  end
end)

test("a delayed tween takes over from an earlier one, from where that has got to", function()
  local bag = cairn.spawn({ Bag = {} }).Bag
  cairn.tween(bag, { gold = 100 }, 2, { ease = "linear" })
  cairn.tween(bag, { gold = 0 }, 1, { ease = "linear", delay = 1 })
  test.step(90)
  test.near(bag.gold, 25)
  test.step(60)
  test.equal(bag.gold, 0)
end)

test("a ping-pong goes on until it is cancelled or its entity is gone", function()
  local box, doomed = cairn.spawn {}, cairn.spawn {}
  for _, entity in ipairs { box, doomed } do
    cairn.tween(entity, { position = vec3(4, 0, 0) }, 1, { ease = "linear", loop = "ping_pong" })
  end
  doomed:destroy()
  test.step(225)
  cairn.cancel(box, "position")
  test.step(10)
  test.near(box.position.x, 1)
end)

test("a colour inside a material fades, in a pause too if it is real_time", function()
  local model = cairn.spawn({ Model = { material = { color = { 1, 0, 0 }, roughness = 0.25 } } }).Model
  cairn.time.paused = true
  cairn.tween(model, { material = { color = { 0, 0, 1 } } }, 1, { real_time = true })
  test.step(30)
  test.near(vec3(unpack(model.material.color, 1, 3)), vec3(0.5, 0, 0.5))
  test.equal(model.material.roughness, 0.25)
end)

test("a tween of what cannot be tweened is an error at the call", function()
  local box = cairn.spawn { Bag = {} }
  fails("did you mean 'position'", cairn.tween, box, { positon = vec3(1) }, 1)
  fails("Bag.label: a tween moves numbers", cairn.tween, box.Bag, { label = "x" }, 1)
  fails("must be at most 10", cairn.tween, box.Bag, { level = 11 }, 1)
  fails("cannot take -1 seconds", cairn.tween, box.Bag, { gold = 1 }, -1)
  fails("expected an entity or a part", cairn.tween, {}, { gold = 1 }, 1)
end)

test("a change of scene keeps only what it is told to, where it was", function()
  local room = cairn.spawn { position = vec3(5, 0, 0), Bag = {} }
  local hero = cairn.spawn { parent = room, position = vec3(1, 0, 0), children = { { name = "hat" } } }
  cairn.change_scene("game:cave", { keep = hero })
  assert(room.alive and not cairn.find("bat"))
  test.step(2)
  test.equal({ room.alive, shutdowns, hero.position, cairn.find("hat").parent }, { false, 1, vec3(6, 0, 0), hero })
  test.equal(cairn.find("bat").Clock.updates, 2)

  cairn.change_scene { name = "by code" }
  test.step()
  assert(cairn.find("by code") and not hero.alive)
  fails("game:caev", cairn.change_scene, "game:caev")
end)

test("a test holds an action for the player that it names", function()
  test.hold("right", { player = 2, value = 0.6 })
  test.step()
  test.near(cairn.input.player(2).axis("right"), 0.6, 0.1)
  test.equal(cairn.input.player(1).axis("right"), 0)
end)

test("a test holds an action for the first player if it names none", function()
  cairn.input.bind("right", { "mouse_left" }, 1)
  test.hold("right")
  test.step()
  test.equal({ cairn.input.player(1).axis("right"), cairn.input.player(2).axis("right") }, { 1, 0 })
end)

test("a tween does not reach a later part of its target's type", function()
  local lamp = cairn.spawn { Light = {} }
  cairn.tween(lamp.Light, { intensity = 9 }, 0.3)
  test.step(2)
  lamp:remove_part("Light")
  lamp:add_part("Light", { intensity = 2 })
  test.step(30)
  test.equal(lamp.Light.intensity, 2)
end)
