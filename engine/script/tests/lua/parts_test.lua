local wait = cairn.wait_ticks

--- A part that logs each of its callbacks.
local function noting(name, log, options)
  local Part = cairn.part(name, {}, options)
  for _, callback in ipairs { "init", "update", "late_update", "shutdown" } do
    Part[callback] = function(self)
      log[#log + 1] = name .. "." .. callback .. ":" .. self.entity.name
    end
  end
  return Part
end

test("types run by order and name, and their parts by age", function()
  local log = {}
  noting("B", log)
  noting("A", log)
  noting("Z", log, { order = -1 })
  cairn.spawn { name = "x", B = {}, A = {} }
  cairn.spawn { name = "y", A = {}, Z = {} }
  wait()
  listed(log, "A.init:x B.init:x Z.init:y A.init:y Z.update:y A.update:x A.update:y B.update:x")
end)

test("a part made in a tick first updates in the next", function()
  local log = {}
  noting("A", log)
  wait()
  local entity = cairn.spawn { name = "x", A = {} }
  wait(2)
  entity:destroy()
  wait()
  listed(log, "A.init:x A.update:x A.late_update:x A.update:x A.shutdown:x")
end)

test("destroying in its own update is deferred and shuts down once", function()
  local shutdowns, kept = 0, nil
  local Bomb = cairn.part("Bomb", { fuse = 1 })
  function Bomb:update()
    self.entity:destroy()
    self.entity:destroy()
    self.fuse, kept = self.entity.position.x, self
  end
  function Bomb:shutdown()
    shutdowns = shutdowns + self.fuse
  end
  local bomb = cairn.spawn { position = vec3(7, 0, 0), Bomb = {} }
  wait()
  equal(bomb.alive, false)
  equal(shutdowns, 0)
  wait(2)
  equal(shutdowns, 7)

  -- Its index and slot are in use again.
  local other = cairn.spawn { Bomb = {} }
  assert(other ~= bomb and other.alive and not bomb.alive)
  fails("was destroyed", function()
    return bomb.position
  end)
  fails("was destroyed", function()
    bomb.position = vec3.one
  end)
  fails("this Bomb is gone", function()
    kept.fuse = 2
  end)
  fails("that entity was destroyed", function()
    other.parent = bomb
  end)
end)

test("parts are added and removed at once", function()
  local log = {}
  noting("A", log)
  local entity = cairn.spawn { name = "x" }
  equal(entity.A, nil)
  local part, light = entity:add_part("A"), entity:add_part("Light", { intensity = 2 })
  assert(part == entity.A and part.entity == entity and light.entity == entity)
  equal(({ [light] = "found" })[entity.Light], "found")
  equal(light.intensity, 2)
  fails("already has the part A", entity.add_part, entity, "A")
  entity:remove_part("A")
  entity:remove_part("Light")
  assert(not entity.A and not entity.Light)
  listed(log, "A.init:x A.shutdown:x")
  fails("this Light was removed", function()
    return light.intensity
  end)
end)

test("fields of every type keep what is set", function()
  local friend = cairn.spawn { name = "friend" }
  cairn.part("All", {
    number = 1,
    flag = false,
    text = "",
    place = vec3.zero,
    turn = quat.identity,
    bag = {},
    count = cairn.field { type = "integer" },
    mood = cairn.field { values = { "calm", "cross" } },
    tint = cairn.field { type = "color" },
    friend = cairn.field { type = "entity" },
    route = cairn.field { type = "list", of = "vec3" },
    action = cairn.field { type = "any", saved = false },
  })
  local values = {
    number = -2.5,
    flag = true,
    text = "é\0z",
    place = vec3(1, 2, 3),
    turn = quat(0, 1, 0, 0),
    count = 7,
    mood = "cross",
    friend = friend,
    action = print,
  }
  local spawned, assigned = cairn.spawn({ All = values }).All, cairn.spawn({ All = {} }).All
  assert(assigned.friend == nil and assigned.mood == "calm" and assigned.count == 0)
  for name, value in pairs(values) do
    assigned[name] = value
    equal(assigned[name], value)
    equal(spawned[name], value)
  end

  local route = { { 1, 2, 3 } }
  assigned.tint, assigned.route, assigned.place, assigned.friend = "#ff0000", route, { 4, 5, 6 }, "friend"
  listed(assigned.tint, "1 0 0 1")
  assert(assigned.route == route and route[1] == vec3(1, 2, 3))
  assert(assigned.place == vec3(4, 5, 6) and assigned.friend == friend)
  assigned.bag.key = 1
  equal(next(spawned.bag), nil)

  friend:destroy()
  wait(2)
  cairn.spawn {}
  assert(assigned.friend == nil and spawned.friend == nil)
end)

test("wrong values are refused by name, and the old one stays", function()
  cairn.part("Car", {
    speed = 1,
    place = vec3.zero,
    gear = cairn.field { type = "integer", range = { -1, 5 } },
    fuel = cairn.field { values = { "petrol", "diesel" } },
    laps = cairn.field { type = "list", of = "number" },
  })
  local car = cairn.spawn({ name = "car", Car = {} }).Car
  for _, case in ipairs {
    { "speed", 0 / 0, 'entity "car": Car.speed: must be finite, got NaN' },
    { "speed", math.huge, "Car.speed: must be finite" },
    { "speed", "1", 'Car.speed: expected a number, got "1"' },
    { "speed", nil, "expected a number, got nil" },
    { "speed", print, "expected a number, got a function" },
    { "place", vec3(0, 0 / 0, 0), "Car.place: must be finite" },
    { "gear", 6, "Car.gear: must be at most 5, got 6" },
    { "gear", 1.5, "expected a whole number" },
    { "fuel", "deisel", "did you mean 'diesel'?" },
    { "laps", { 1, true }, "Car.laps[2]: expected a number, got true" },
    { "sped", 1, "Car has no field 'sped' to set (fields are declared in cairn.part); did you mean 'speed'?" },
  } do
    fails(case[3], function()
      car[case[1]] = case[2]
    end)
  end
  assert(car.speed == 1 and car.place == vec3.zero and car.gear == 0)
  fails("Car has no field or method 'sped'", function()
    return car.sped
  end)
end)

test("wrong declarations are refused", function()
  local Door = cairn.part("Door", { open = false })
  fails("already a part named 'Door'", cairn.part, "Door")
  fails("capital letter", cairn.part, "door")
  fails("A.f: its type cannot be told from a function", cairn.part, "A", { f = print })
  fails("A.f: must be at most 1", cairn.part, "A", { f = cairn.field { default = 2, range = { 0, 1 } } })
  fails("did you mean 'default'?", cairn.part, "A", { f = cairn.field { defualt = 2 } })
  fails('cannot be named "entity"', cairn.part, "A", { entity = 1 })
  fails("Door already has a field 'open'", function()
    function Door.open() end
  end)
end)

test("a game's part shadows a built-in one", function()
  cairn.part("Light", { weight = 3 })
  cairn.part("FlyCamera", { wings = 2 })
  local entity = cairn.spawn { Light = {}, FlyCamera = {} }
  equal(entity.Light.weight + entity.FlyCamera.wings, 5)
end)

test("a field is accepted under its old name in descriptions", function()
  cairn.part("Gun", { rounds = cairn.field { default = 1, renamed_from = "bullets" } })
  equal(cairn.spawn({ Gun = { bullets = 9 } }).Gun.rounds, 9)
end)

test("a clone has its own tables and its own references", function()
  cairn.part(
    "Pack",
    { items = {}, lid = cairn.field { type = "entity" }, cache = cairn.field { default = 0, saved = false } }
  )
  local pack = cairn.spawn { Pack = { lid = "lid", cache = 5 }, children = { { name = "lid" } } }
  pack.Pack.items = { apples = { 1, 2 }, [pack] = true }
  local copy = pack:clone()
  copy.Pack.items.apples[1] = 9
  listed(pack.Pack.items.apples, "1 2")
  assert(copy.Pack.lid == copy:find("lid") and copy.Pack.items[copy] and copy.Pack.cache == 0)
end)

test("named fields inside a built-in part's fields can be set", function()
  local entity = cairn.spawn { Model = { material = { roughness = 0.5 } }, Body = { shapes = { { type = "sphere" } } } }
  entity.Model.material.color = { 1, 0, 0 }
  entity.Body.shapes[1].radius = 2
  listed(entity.Model.material.color, "1 0 0 1")
  equal(entity.Model.material.roughness, 0.5)
  near(cairn.physics.raycast(vec3(0, 5, 0), -vec3.up, 10).distance, 3, 1e-4)
  equal(cairn.spawn({ Model = { material = entity.Model.material } }).Model.material.roughness, 0.5)
  fails("Model.material.metallic: must be at most 1", function()
    entity.Model.material.metallic = 2
  end)
  fails("Body.sleeping: is read-only", function()
    entity.Body.sleeping = true
  end)
end)

test("messages reach each part that handles them, with their arguments as they are", function()
  local log, parcel = {}, {}
  for _, name in ipairs { "B", "A" } do
    cairn.part(name).on_hit = function(self, given, nothing, last)
      assert(given == parcel and nothing == nil)
      log[#log + 1] = name .. self.entity.name .. last
    end
  end
  local x = cairn.spawn { name = "x", A = {}, B = {} }
  cairn.spawn { name = "y", A = {} }
  equal(x:send("hit", parcel, nil, 1), 2)
  equal(x:send("miss"), 0)
  equal(cairn.broadcast("hit", parcel, nil, 2), 3)
  listed(log, "Ax1 Bx1 Ax2 Ay2 Bx2")
end)

test("an update that spawns thousands keeps its own fields and pose", function()
  local Breeder = cairn.part("Breeder", { young = 0 })
  function Breeder:update()
    for _ = 1, self.entity.name == "first" and 3000 or 0 do
      cairn.spawn { Breeder = {} }
      self.young = self.young + 1
      self.entity:translate(vec3.right)
    end
  end
  local first = cairn.spawn { name = "first", Breeder = {} }
  wait(2)
  equal(first.Breeder.young, 6000)
  equal(first.world_position, vec3(6000, 0, 0))
end)

test("an init that spawns itself without end is an error", function()
  cairn.part("Rabbit").init = function()
    cairn.spawn { Rabbit = {} }
  end
  fails("nested 100 deep", cairn.spawn, { Rabbit = {} })
  equal(#cairn.find_all("Rabbit"), 0)
end)

test("frame_update sees poses between ticks and its writes are undone", function()
  local seen, refused = {}, {}
  local Slider = cairn.part("Slider", { saved = 0, frames = cairn.field { default = 0, saved = false } })
  function Slider:update()
    self.entity:translate(vec3.right)
  end
  function Slider:frame_update()
    local entity = self.entity
    seen[#seen + 1] = entity.position.x
    entity.position, entity.visible, entity.Light.intensity = vec3(99, 0, 0), false, 5
    self.frames = self.frames + entity.world_position.x
    for index, change in ipairs {
      function()
        self.saved = 1
      end,
      function()
        cairn.spawn {}
      end,
      function()
        entity.Body.mass = 2
      end,
      math.random,
    } do
      refused[index] = select(2, pcall(change)):find("frame_update") ~= nil
    end
  end
  local slider = cairn.spawn { Slider = {}, Light = {}, Body = { motion = "kinematic" } }
  wait(3)
  listed(seen, "0.5 1.5")
  listed(refused, "true true true true")
  assert(slider.position.x == 3 and slider.visible and slider.Light.intensity == 1 and slider.Slider.frames == 198)
end)

test("a part type's metatable cannot be replaced", function()
  assert(not pcall(setmetatable, cairn.part("Child"), {}))
end)

test("a clone's list leaves out entities that are gone", function()
  cairn.part("Squad", { members = cairn.field { type = "list", of = "entity" } })
  local fallen = cairn.spawn {}
  local squad = cairn.spawn { Squad = { members = { fallen, cairn.spawn { name = "left" } } } }
  fallen:destroy()
  wait(2)
  listed(squad:clone().Squad.members, "left")
end)

test("a body that is removed in the other's enter callback gets neither enter nor exit", function()
  local log = {}
  local Trap = cairn.part("Trap")
  function Trap:on_collision_enter(other)
    log[#log + 1] = "+" .. self.entity.name
    other:remove_part("Body")
  end
  function Trap:on_collision_exit()
    log[#log + 1] = "-" .. self.entity.name
  end
  cairn.spawn { name = "a", Body = {}, Trap = {} }
  cairn.spawn { name = "b", Body = {}, Trap = {} }
  wait(3)
  listed(log, "+a -a")
end)
