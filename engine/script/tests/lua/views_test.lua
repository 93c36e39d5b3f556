-- Writes into the tables that are read from built-in parts, entities and materials.

local function types_of(shapes)
  local names = {}
  for index, shape in ipairs(shapes) do
    names[index] = shape.type
  end
  return names
end

local function body_of(...)
  local shapes = {}
  for index, name in ipairs { ... } do
    shapes[index] = { type = name }
  end
  return cairn.spawn({ Body = { shapes = shapes } }).Body
end

test("a write to one number of a colour or a pair reaches the part", function()
  local e = cairn.spawn { Model = { material = { color = "#ff0000" } }, Body = {}, Joint = { type = "hinge" } }
  e.Model.tint[4] = 0.5
  e.Model.material.color[2] = 0.25
  e.Model.material.uv_offset[1] = 0.3
  e.Joint.limits_degrees = { 0, 90 }
  e.Joint.limits_degrees[2] = 10
  listed(e.Model.tint, "1 1 1 0.5")
  listed(e.Model.material.color, "1 0.25 0 1")
  listed(e.Model.material.uv_offset, "0.3 0")
  listed(e.Joint.limits_degrees, "0 10")
end)

test("the table functions change a part's list", function()
  local body = body_of("box")
  table.insert(body.shapes, { type = "sphere" })
  table.insert(body.shapes, 1, { type = "capsule" })
  body.shapes[#body.shapes + 1] = { type = "cylinder" }
  listed(types_of(body.shapes), "capsule box sphere cylinder")
  table.sort(body.shapes, function(first, second)
    return first.type < second.type
  end)
  listed(types_of(body.shapes), "box capsule cylinder sphere")
  equal(table.remove(body.shapes, 2).type, "capsule")
  table.move({ { type = "capsule" } }, 1, 1, 1, body.shapes)
  rawset(body.shapes, 3, nil)
  listed(types_of(body.shapes), "capsule cylinder")
end)

test("an empty list or map takes its first item", function()
  local e, other = cairn.spawn { Body = {}, Model = {} }, cairn.spawn { name = "other", Body = {} }
  table.insert(e.Body.ignore, other)
  table.insert(e.tags, "y")
  e.Model.material_changes.roughness = 0.25
  listed(e.Body.ignore, "other")
  assert(e:has_tag("y"))
  equal(e.Model.material_changes.roughness, 0.25)
end)

test("a row of a grid's map takes a write", function()
  local grid = cairn.spawn({ NavGrid = { map = { { 1, 1 }, { 1, 1 } } } }).NavGrid
  grid.map[2][1] = 0
  listed(grid.map[2], "0 1")
  equal(grid:cost_at(grid:cell_center(0, 1)), 0)
end)

test("what is read is a table to every function", function()
  local e = cairn.spawn { Model = { tint = { 0.5, 0.25, 1 } }, tags = { "b", "a" } }
  local tint = e.Model.tint
  equal(type(tint) .. cairn.type(tint) .. tostring(tint) .. ("%s"):format(tint), ("table"):rep(4))
  equal(getmetatable(tint), nil)
  listed({ #tint, table.maxn(tint), rawget(tint, 2), select("#", unpack(tint)), next(tint) }, "4 4 0.25 4 1 0.5")
  equal(table.concat(e.tags, "+"), "a+b")
  equal(vec3(unpack(tint, 1, 3)), vec3(0.5, 0.25, 1))
  listed(table.move(tint, 1, 2, 1, {}), "0.5 0.25")
  fails("ipairs: expected a table, got nil", ipairs, nil)
  fails("table.insert: expected a table, got a number", table.insert, 1, 1)
end)

test("items that a loop gives take writes", function()
  local body = body_of("sphere", "sphere")
  for index, shape in ipairs(body.shapes) do
    shape.radius = index
  end
  for _, shape in pairs(body.shapes) do
    shape.radius = shape.radius * 2
  end
  listed({ body.shapes[1].radius, body.shapes[2].radius }, "2 4")
end)

test("a table that was read earlier keeps its values, and undoes no later write", function()
  local model = cairn.spawn({ Model = { material = {} } }).Model
  local tint, material = model.tint, model.material
  model.tint = { 1, 0, 0 }
  model.material.roughness = 0.1
  material.metallic = 1
  model.tint = tint
  listed(model.tint, "1 1 1 1")
  listed({ model.material.roughness, model.material.metallic, material.metallic }, "0.1 1 1")
end)

test("what was assigned reads back as the part took it, and takes writes in turn", function()
  local model = cairn.spawn({ Model = { material = {} } }).Model
  local material = model.material
  material.color = "#ff0000"
  material.color[3] = 1
  listed(model.material.color, "1 0 1 1")
end)

test("an item is followed when its list changes", function()
  local body = body_of("box", "capsule", "sphere")
  local shapes = body.shapes
  local ball = shapes[3]
  table.remove(body.shapes, 1)
  ball.radius = 2
  equal(body.shapes[2].radius, 2)

  table.insert(shapes, { type = "box" })
  shapes[1], shapes[3] = shapes[3], shapes[1]
  shapes[3].radius = 0.25
  listed(types_of(body.shapes), "box sphere capsule")
  equal(body.shapes[3].radius, 0.25)
end)

test("tags that are written by place keep the order of the table that was read", function()
  local e = cairn.spawn { tags = { "a", "b", "c" } }
  local tags = e.tags
  for index, tag in ipairs(tags) do
    tags[index] = "x" .. tag
  end
  tags[1], tags[2] = tags[2], tags[1]
  table.insert(tags, "a")
  equal(table.remove(tags), "a")
  listed(e.tags, "xa xb xc")
  for index = 1, #tags do
    tags[index] = nil
  end
  listed(e.tags, "")
end)

test("a write through an older list keeps what was added since", function()
  local e = cairn.spawn { tags = { "m" }, Body = {} }
  local tags, shapes, first = e.tags, e.Body.shapes, e.tags
  e:add_tag("b")
  tags[#tags + 1] = "c"
  first[1] = "n"
  listed(e.tags, "b c n")
  table.insert(e.Body.shapes, { type = "sphere" })
  shapes[#shapes + 1] = { type = "cone" }
  listed(types_of(e.Body.shapes), "box sphere cone")
end)

test("an item that is ambiguous among equal items is not guessed", function()
  local body = body_of("box", "box", "box")
  local second = body.shapes[2]
  table.remove(body.shapes, 1)
  fails("no longer in its place", function()
    second.position = vec3.up
  end)
end)

test("a list of entities closes up when one is gone", function()
  local gone, kept = cairn.spawn {}, cairn.spawn { name = "kept" }
  local body = cairn.spawn({ Body = { ignore = { gone, kept } } }).Body
  gone:destroy()
  cairn.wait_ticks(2)
  table.insert(body.ignore, cairn.spawn { name = "new" })
  listed(body.ignore, "kept new")
end)

test("a frame cannot write into a list of a built-in Lua part", function()
  local controller = cairn.spawn({ Character = {}, PlayerController = {} }).PlayerController
  local refused = false
  cairn.part("Meddler").frame_update = function()
    fails("frame_update", table.insert, controller.jump_buttons, "j")
    refused = true
  end
  cairn.spawn { Meddler = {} }
  cairn.wait_ticks(3)
  assert(refused)
end)

test("a tween of a material's changes starts from the material's own value", function()
  local model = cairn.spawn({ Model = { material = { color = { 1, 0, 0 }, roughness = 0.5 } } }).Model
  cairn.tween(model, { material_changes = { color = { 0, 0, 0 }, roughness = 0 } }, 1, { ease = "linear" })
  cairn.wait_ticks(31)
  near(vec3(unpack(model.material_changes.color, 1, 3)), vec3(0.5, 0, 0), 1e-9)
  near(model.material_changes.roughness, 0.25, 1e-9)
end)

test("an item that was taken out is the game's own", function()
  local body = body_of("box", "sphere")
  local ball = table.remove(body.shapes)
  ball.radius = 2
  listed(types_of(body.shapes), "box")
  table.insert(body.shapes, ball)
  equal(body.shapes[2].radius, 2)
end)

test("a write that cannot reach its place is an error, and changes nothing", function()
  local e = cairn.spawn { Model = {}, Body = { shapes = { {}, { type = "sphere" } } }, children = { {} } }
  local tint, ball = e.Model.tint, e.Body.shapes[2]
  fails("tint", function()
    tint[1] = "red"
  end)
  fails("tint", function()
    tint.r = 1
  end)
  fails("tint", table.insert, tint, 1)
  listed(tint, "1 1 1 1")
  fails("entity.children is read-only; cairn.copy", table.remove, e.children)
  fails("cannot have a metatable", setmetatable, tint, {})
  e.Body.shapes = { {} }
  fails("no longer in the field", function()
    ball.radius = 2
  end)
  e:remove_part("Model")
  fails("Model", function()
    tint[1] = 0
  end)
end)

test("a write into a material's fields reaches the material", function()
  local id = cairn.material.new { ambient = 0.5 }
  cairn.material.get(id).roughness = 0.2
  cairn.material.get(id).color[1] = 0.5
  cairn.material.get(id).ambient = nil
  local fields = cairn.material.get(id)
  listed({ fields.roughness, fields.color[1], type(fields.ambient) }, "0.2 0.5 nil")
  fails("did you mean 'roughness'", function()
    fields.roughnes = 1
  end)
end)

test("a copy, and a Lua part's field, do not forward writes", function()
  cairn.part("Memory", { any = cairn.field { type = "any" }, list = {} })
  local e = cairn.spawn { Model = {}, Memory = {} }
  e.Memory.any, e.Memory.list = e.Model.tint, e.Model.tint
  e.Memory.any[1], e.Memory.list[2] = 0, 0
  cairn.copy(e.Model.tint)[3] = 0
  cairn.copy({ e.Model.tint })[1][4] = 0
  listed(e.Model.tint, "1 1 1 1")
  listed({ e.Memory.any[1], e.Memory.list[2] }, "0 0")
end)

test("tweens of different members of one field both arrive", function()
  local model = cairn.spawn({ Model = {} }).Model
  cairn.tween(model, { material_changes = { metallic = 0.25, roughness = 0.9 } }, 0.3)
  cairn.wait(0.1)
  cairn.tween(model, { material_changes = { roughness = 0.1 } }, 0.1)
  cairn.wait(0.5)
  near(model.material_changes.metallic, 0.25)
  near(model.material_changes.roughness, 0.1)
end)
