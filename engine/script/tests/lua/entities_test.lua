local wait = cairn.wait_ticks

test("local and world poses agree through a parent", function()
  local parent =
    cairn.spawn { position = vec3(10, 0, 0), rotation = quat.axis_angle(vec3.up, math.pi / 2), scale = vec3(2) }
  local child = cairn.spawn { parent = parent, position = vec3(1, 0, 0) }
  near(child.world_position, vec3(10, 0, -2))
  near(child.forward, vec3(-1, 0, 0))
  parent.position = vec3(20, 0, 0)
  near(child.world_matrix * vec3.up, vec3(20, 2, -2))
  near(child:to_local(child:to_world(vec3(1, 2, 3))), vec3(1, 2, 3))

  child.world_position, child.world_rotation = vec3(20, 4, 0), quat.identity
  near(child.position, vec3(0, 2, 0))
  child:look_at(vec3(20, 4, 9))
  child:set_parent(nil, { keep_world = true })
  near(child.position, vec3(20, 4, 0))
  near(child.forward, vec3(0, 0, 1))
  near(child.scale, vec3(2))
  equal(#parent.children, 0)
end)

test("vectors that were read do not change, and slow motion far away is not lost", function()
  local entity = cairn.spawn { position = vec3(50000, 0, 0) }
  local before = entity.position
  for _ = 1, 600 do
    entity:translate(vec3(0.1 / 60, 0, 0))
    entity:rotate(vec3(0, 3, 0), math.pi / 600)
  end
  equal(before, vec3(50000, 0, 0))
  near(entity.position.x, 50001, 1e-6)
  near(entity.forward, vec3(0, 0, 1))
end)

test("wrong uses of an entity are errors", function()
  local entity = cairn.spawn { name = "e", children = { { name = "child" } } }
  for _, case in ipairs {
    { "position", vec3(0 / 0, 0, 0), 'entity "e": position: must be finite' },
    { "position", vec3(1e300, 0, 0), "position: must be at most" },
    { "position", 5, "position: expected a vec3" },
    { "rotation", quat(0, 0, 0, 0), "rotation: must be finite and not zero" },
    { "scale", vec3(1, math.huge, 1), "scale: must be finite" },
    { "parent", entity:find("child"), "parent: an entity cannot be its own ancestor" },
    { "postion", vec3.zero, "did you mean 'position'?" },
    { "forward", vec3.up, "'forward' is read-only" },
    { "Body", {}, "use add_part" },
  } do
    fails(case[3], function()
      entity[case[1]] = case[2]
    end)
  end
  fails("did you mean 'Body'?", function()
    return entity.Bodu
  end)
  fails("call it with a colon", entity.destroy)
  fails("rotate(angle): must be finite", entity.rotate, entity, vec3.up, 0 / 0)
  fails("the axis has no direction", entity.rotate, entity, vec3.zero, 1)
  fails("cairn has no 'spwan'; did you mean 'spawn'?", function()
    cairn.spwan {}
  end)
  equal(entity.position, vec3.zero)
end)

test("entities are found by name, tag, part and distance", function()
  cairn.part("Foe")
  local a = cairn.spawn { name = "a", position = vec3(3, 0, 0), tags = { "red" }, Foe = {} }
  local b = cairn.spawn { name = "b", position = vec3(0, 1, 0), Foe = {} }
  cairn.spawn { name = "c", position = vec3(0, 0, 3), tags = { "red", "big" } }
  b:add_tag("red")
  assert(cairn.find("a") == a and cairn.find("z") == nil and b:has_tag("red"))
  listed(cairn.find_tagged("red"), "a b c")
  listed(cairn.find_all("Foe"), "a b")
  listed(cairn.find_near(vec3.zero, 3), "b a c")
  listed(cairn.find_near(vec3.zero, 2.9), "b")
  listed(cairn.find_near(vec3.zero, 9, { part = "Foe", ignore = b }), "a")
  listed(cairn.find_near(vec3.zero, 9, { tag = "big" }), "c")
  a:destroy()
  b:remove_tag("red")
  b.name = "a"
  assert(cairn.find("a") == b)
  listed(cairn.find_tagged("red"), "c")
end)

test("a body can be destroyed from its own collision callback", function()
  local log = {}
  local Egg = cairn.part("Egg")
  function Egg:on_collision_enter(other, contact)
    log[#log + 1] = self.entity.name .. "+" .. other.name .. math.floor(contact.normal.y + 0.5)
    if self.entity.name == "egg" then
      self.entity:destroy()
    end
  end
  function Egg:on_collision_exit(other)
    log[#log + 1] = self.entity.name .. "-" .. other.name
  end
  cairn.spawn { name = "floor", Body = { motion = "static" }, Egg = {} }
  local egg = cairn.spawn { name = "egg", position = vec3(0, 2, 0), Body = {}, Egg = {} }
  wait(60)
  listed(log, "floor+egg-1 egg+floor1 floor-egg")
  equal(egg.alive, false)
end)

test("a body refuses a zero scale at that line", function()
  local crate = cairn.spawn { name = "crate", Body = {} }
  fails('entity "crate": Body', function()
    crate.scale = vec3(1, 0, 1)
  end)
  wait(2)
  equal(crate.scale, vec3.one)
end)

test("raw keys need no set-up, and players take a dot or a colon", function()
  local input = cairn.input
  cairn.test.hold("space", true)
  wait()
  assert(input.pressed("space") and input.player(1).down("space") and input.player(1):down("space"))
  assert(not input.player(2).down("space") and not input.player(2).connected)
  cairn.test.hold("space", false)
  wait()
  assert(input.released("space") and not input.down("space"))
  fails("did you mean 'space'?", input.down, "spcae")
  fails("there is no player 9", input.player, 9)
end)

test("the fly camera flies where it looks, and shows mouse motion before the tick has it", function()
  local camera = cairn.spawn { Camera = {}, FlyCamera = { speed = 6, sensitivity = math.pi / 200 } }
  local idle = cairn.spawn { Camera = {}, FlyCamera = {} }
  local shown
  cairn.part("Watcher").frame_update = function()
    shown = camera.forward
  end
  cairn.spawn { Watcher = {} }
  cairn.test.hold("mouse_right", true)
  wait()
  assert(cairn.input.relative_mouse)
  cairn.test.move_mouse(vec3(100, 0, 0))
  cairn.test.hold("w", true)
  near(camera.forward, vec3.forward)
  wait()
  near(shown, vec3.right)
  wait(59)
  near(camera.position, vec3(6, 0, 0))
  equal(idle.position, vec3.zero)
end)

test("the orbit camera follows, turns and zooms", function()
  local target = cairn.spawn { position = vec3(1, 0, 0) }
  local camera = cairn.spawn {
    Camera = {},
    OrbitCamera = { target = target, distance = 10, yaw_degrees = 0, pitch_degrees = 0, sensitivity = math.pi / 200 },
  }
  near(camera.position, vec3(1, 0, 10))
  cairn.test.hold("mouse_left", true)
  wait()
  cairn.test.move_mouse(vec3(-100, 0, 0))
  cairn.test.turn_wheel(1)
  target.position = vec3(0, 5, 0)
  wait(2)
  near(camera.position, vec3(8.8, 5, 0))
  near(camera.forward, -vec3.right)
end)

test("rays and searches may have an infinite range", function()
  local far =
    cairn.spawn { position = vec3(0, 0, -900), Body = { motion = "static", shapes = { { type = "sphere" } } } }
  near(cairn.physics.raycast(vec3.zero, vec3.forward, math.huge).distance, 899.5, 0.05)
  equal(cairn.find_near(vec3.zero, math.huge)[1], far)
  near(far.Body.center_of_mass, far.position)
  fails("must be at least 0", cairn.physics.raycast, vec3.zero, vec3.up, -1)
  fails("a static body cannot move", function()
    far.Body.velocity = vec3.up
  end)
  fails("give only one", cairn.spawn, { rotation = quat.identity, look_at = vec3.up })
end)

test("a clone's references to parts lead to the copies", function()
  cairn.part("Holster", { held = {} })
  local original = cairn.spawn { Holster = {}, Light = {} }
  original.Holster.held = { original.Holster, original.Light }
  local copy = original:clone()
  equal(copy.Holster.held[1], copy.Holster)
  equal(copy.Holster.held[2].entity, copy)
end)
