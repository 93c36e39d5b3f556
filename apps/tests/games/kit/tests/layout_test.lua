local helpers = require("helpers")
local focus, press, rect = helpers.focus, helpers.press, helpers.rect

local function boxes(...)
  local children = {}
  for index, size in ipairs { ... } do
    children[index] = { name = tostring(index), Panel = { padding = 0, width = size[1], height = size[2] } }
  end
  return children
end

test("a grid's columns are as wide as their widest cells, and its rows as high as their highest", function()
  cairn.spawn {
    name = "grid",
    Grid = { columns = 2, gap = 10, offset = { 0, 0 }, align = "start" },
    children = boxes({ 30, 20 }, { 50, 40 }, { 70, 10 }),
  }
  test.equal(rect("grid", "Grid"), { 0, 0, 130, 60 })
  test.equal({ rect("1"), rect("2"), rect("3") }, { { 0, 0, 30, 20 }, { 80, 0, 50, 40 }, { 0, 50, 70, 10 } })
end)

test("a grid with no columns has as many as fit, and starts at the right in Hebrew", function()
  local grid = cairn.spawn {
    Grid = { width = 100, cell_width = 30, cell_height = 20, gap = 5, offset = { 0, 0 } },
    children = boxes({}, {}, {}, {}),
  }
  test.equal({ rect("3"), rect("4") }, { { 70, 0, 30, 20 }, { 0, 25, 30, 20 } })
  grid.Grid.width = 99
  test.equal(rect("3"), { 0, 25, 30, 20 })
  cairn.language = "he"
  test.equal(rect("1"), { 69, 0, 30, 20 })
  grid:add_part("Theme", { mirror = false })
  test.equal(rect("1"), { 0, 0, 30, 20 })
end)

test("clicks follow a widget that is scaled, turned and shifted, and its rect does not", function()
  local log = cairn.spawn({ name = "b", Log = {}, Button = { offset = { 100, 100 }, width = 100, height = 20 } }).Log
  local function hits(x, y)
    test.click(vec3(x, y, 0))
    return log:take() ~= ""
  end
  local button = log.entity.Button
  button.scale, button.rotation, button.shift = 2, math.pi / 2, { 300, 0 }
  test.equal(rect("b", "Button"), { 100, 100, 100, 20 })
  -- Its centre is at (450, 110), and it is 40 wide and 200 high.
  test.equal({ hits(150, 110), hits(468, 208), hits(472, 110), hits(450, 212) }, { false, true, false, false })
  button.scale = 0
  assert(not hits(450, 110))
end)

local Rows = cairn.part("Rows", { made = 0 })

function Rows:on_row(index, row)
  self.made = self.made + 1
  cairn.spawn { parent = row, name = "row " .. index, Button = { text = tostring(index), grow = 1 } }
end

local function long_list()
  return cairn.spawn {
    Rows = {},
    Modal = {},
    List = { count = 10000, row_height = 40, gap = 0, width = 200, height = 400, offset = { 0, 0 } },
  }
end

test("a list of 10,000 rows has only those that show", function()
  local list = long_list()
  test.step()
  assert(#list.children >= 10 and #list.children <= 15)
  list.List:scroll_to(5000)
  test.step()
  test.equal(rect("row 5000", "Button"), { 0, 360, 200, 40 })
  -- The first row still has the focus.
  assert(#list.children <= 16 and list.Rows.made <= 30 and not cairn.find("row 2") and focus() == "row 1")
  list.List.count = 3
  test.step()
  test.equal({ #list.children, rect("row 3", "Button")[2], focus() }, { 3, 80, "row 1" })
end)

test("a list scrolls to the last of ten million tall rows", function()
  local list = long_list().List
  list.count, list.row_height = 1e7, 200
  test.step(2)
  list.scroll = 200 * 1e7 - 400
  test.step(2)
  test.equal(list.scroll, 200 * 1e7 - 400)
  assert(cairn.find("row 10000000"))
end)

test("keys walk through a list, across a save, and the focus keeps its row when it is refreshed", function()
  local list = long_list()
  test.step(2)
  helpers.is_saved(function()
    press(("down "):rep(30))
  end)
  test.equal({ focus(), rect("row 31", "Button")[2] }, { "row 31", 360 })
  local old = cairn.ui.focus
  list.List:refresh()
  test.step()
  assert(not old.alive and focus() == "row 31")
  press(("up "):rep(20))
  test.equal({ focus(), rect("row 11", "Button")[2] }, { "row 11", 0 })
end)

test("a panel in the world is clicked where it shows, unless a wall is in the way or it is out of reach", function()
  cairn.spawn { Camera = { projection = "orthographic", height = 7.2 }, position = vec3(0, 0, 5) }
  local panel = cairn.spawn {
    name = "b",
    Log = {},
    position = vec3(1, 1, 0),
    WorldPanel = { pixels_per_metre = 50 },
    Button = { width = 100, height = 50 },
  }
  local function hits(x, y)
    test.click(vec3(x, y, 0))
    return panel.Log:take() ~= ""
  end
  -- A metre is 100 pixels, so it is 200 x 100 about (740, 260).
  test.equal({ hits(838, 308), hits(842, 260), hits(740, 312) }, { true, false, false })
  local wall = cairn.spawn { position = vec3(1, 1, 2), Body = { motion = "static" } }
  assert(not hits(740, 260))
  wall:destroy()
  panel.WorldPanel.reach = 4
  assert(not hits(740, 260))
  panel.WorldPanel.reach, panel.position, cairn.input.relative_mouse = 10, vec3.zero, true
  assert(hits(5, 5))
  test.click(panel)
  assert(panel.Log:take() ~= "")
  panel.position = vec3(2, 0, 0)
  local is_clicked, problem = pcall(test.click, panel)
  assert(not is_clicked and problem:find("turn the camera"), problem)
  panel.position = vec3.zero
  panel:rotate(vec3.up, math.pi)
  assert(not hits(640, 360))
end)
