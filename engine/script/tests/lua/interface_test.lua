local function tap(control)
  cairn.test.hold(control, true)
  cairn.wait_ticks(1)
  cairn.test.hold(control, false)
  cairn.wait_ticks(1)
end

local function click(widget)
  cairn.test.move_mouse(widget.rect.position + widget.rect.size / 2)
  tap("mouse_left")
end

test("a message goes to the nearest entity that handles it", function()
  local heard = {}
  local Page, Book = cairn.part("Page", {}), cairn.part("Book", {})
  function Page:on_click(widget)
    table.insert(heard, "page:" .. widget.name)
  end
  function Book:on_click()
    table.insert(heard, "book")
  end
  function Book:on_music(on, widget)
    table.insert(heard, ("book:%s:%s"):format(widget.name, on))
  end
  local children = { { name = "go", Button = { text = "Go" } }, { name = "box", CheckBox = { message = "music" } } }
  cairn.spawn { Book = {}, children = { { Page = {}, Panel = {}, children = children } } }
  click(cairn.find("go").Button)
  click(cairn.find("box").CheckBox)
  listed(heard, "page:go book:box:true")
end)

test("a handler may destroy its menu and open another", function()
  local Menu = cairn.part("Menu", {})
  local function open(name)
    return cairn.spawn { Menu = {}, Modal = {}, Panel = {}, children = { { name = name, Button = {} } } }
  end
  function Menu:on_click()
    self.entity:destroy()
    open("second")
  end
  local first = open("first")
  click(cairn.find("first").Button)
  equal(first.alive, false)
  equal(cairn.ui.focus.name, "second")
  cairn.ui.focus:remove_part("Button")
  tap("enter")
  equal(cairn.ui.focus, nil)
end)

test("a rectangle is right at once, and cannot be written", function()
  local label = cairn.spawn { Text = { text = "12", size = 20, anchor = "top_right" } }
  equal(label.Text.rect.position, vec3(1280 - 16 - 24, 16, 0))
  label.Text.text = "123"
  equal(label.Text.rect.size, vec3(36, 26, 0))
  fails("rect", function()
    label.Text.rect = nil
  end)
  label.visible = false
  equal(label.Text.rect, nil)
end)

test("a clone is a widget of its own", function()
  local list = cairn.spawn { Column = { gap = 0 }, children = { { name = "row", Button = { height = 30 } } } }
  local copy = cairn.find("row"):clone()
  equal(copy.Button.rect.position.y, 16 + 30)
  equal(list.Column.rect.size.y, 60)
end)

test("to_screen undoes ray, and gives nil behind the camera", function()
  for _, fields in ipairs { {}, { projection = "orthographic" }, { viewport = { x = 0.5, width = 0.5 } } } do
    local camera = cairn.spawn({ position = vec3(1, 2, 3), look_at = vec3(4, 0, -2), Camera = fields }).Camera
    local ray = camera:ray(vec3(900, 100, 0))
    near(camera:to_screen(ray.origin + ray.direction * 7), vec3(900, 100, 0), 1e-6)
    equal(camera:to_screen(ray.origin - ray.direction), nil)
  end
end)

test("bad drawings and settings are errors at their line", function()
  local plain = cairn.spawn { name = "plain" }
  fails("must be finite", cairn.draw.line, vec3(0 / 0), vec3.zero)
  fails("cannot be negative", cairn.draw.circle, vec3.zero, -1)
  fails("did you mean 'color'", cairn.draw.rect, vec3.zero, vec3.one, { colr = 1 })
  fails("game:nothing", cairn.draw.image, "game:nothing", vec3.zero, vec3.one)
  fails("game:nothing", cairn.draw.text, "a", vec3.zero, { font = "game:nothing" })
  fails("no widget to draw on", cairn.draw.rect, vec3.zero, vec3.one, { widget = plain })
  fails("from 1 to 16384", cairn.window.resize, 0, 100)
  fails("no control", function()
    cairn.ui.focus = plain
  end)
end)

test("a frame may draw and restyle, but not change the window or the focus", function()
  local Painter, refused = cairn.part("Painter", {}), {}
  function Painter:frame_update()
    cairn.draw.text("now", vec3.zero)
    self.entity.Button.text = "for a frame"
    for _, change in ipairs { { cairn.window, "fullscreen", true }, { cairn.ui, "focus", self.entity } } do
      refused[change[2]] = not pcall(function()
        change[1][change[2]] = change[3]
      end)
    end
  end
  local button = cairn.spawn({ Painter = {}, Button = { text = "lasting" } }).Button
  cairn.wait_ticks(2)
  equal(button.text, "lasting")
  equal(refused.fullscreen and refused.focus, true)
  cairn.window.fullscreen = true
  equal(cairn.window.fullscreen, true)
end)

test("pressed_control names a press for one tick, whoever takes it", function()
  cairn.spawn { Modal = {}, Button = {} }
  cairn.test.hold("enter", true)
  cairn.wait_ticks(1)
  equal(cairn.input.pressed_control, "enter")
  equal(cairn.input.down("enter"), false)
  cairn.test.turn_wheel(-1)
  cairn.wait_ticks(1)
  equal(cairn.input.pressed_control, "-mouse_wheel")
  cairn.wait_ticks(1)
  equal(cairn.input.pressed_control, nil)
end)
