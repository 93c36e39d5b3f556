-- Each level is one entity with a NavGrid. Its walls and agents are its children, and are destroyed with it.
local levels = {}

local COLORS = { "#f08a3c", "#3fa7f0", "#f2d04b", "#7bd162", "#d977d4" }

--- One box for each run of walls in a row, as tall as `height` says for the run's first cell.
---@param level Entity
---@param height fun(column: integer, row: integer): number
local function draw_walls(level, height)
  local grid = level.NavGrid
  for row = 0, grid.rows - 1 do
    local first
    for column = 0, grid.columns do
      local is_wall = column < grid.columns and grid:cost_at(grid:cell_center(column, row)) == 0
      if first and not is_wall then
        local tall = height(first, row)
        cairn.spawn {
          parent = level,
          position = (grid:cell_center(first, row) + grid:cell_center(column - 1, row) + vec3(0, tall, 0)) / 2,
          scale = vec3(column - first, tall, 1),
          Model = { material = { color = "#5b667c" } },
          Body = { motion = "static" },
        }
      end
      first = is_wall and (first or column) or nil
    end
  end
end

---@param map string
---@param height fun(column: integer, row: integer): number
---@return Entity
local function build(map, height)
  local level = cairn.spawn { name = "level", NavGrid = { map = map } }
  cairn.spawn {
    parent = level,
    position = vec3(0, -0.5, 0),
    scale = vec3(level.NavGrid.columns, 1, level.NavGrid.rows),
    Model = { material = { color = "#c9c6bb" } },
    Body = { motion = "static" },
  }
  draw_walls(level, height)
  return level
end

---@param level Entity
---@param position vec3
---@param kind integer
---@param body string
---@return Entity
local function add_walker(level, position, kind, body)
  local paint = { color = COLORS[kind] }
  return cairn.spawn {
    parent = level,
    position = position,
    Agent = { speed = 2.4 + math.random() * 0.6, radius = 0.3 },
    Walker = { color = COLORS[kind] },
    children = {
      {
        position = vec3(0, 0.45, 0),
        scale = vec3(0.55, body == "core:capsule" and 0.45 or 0.9, 0.55),
        Model = { asset = body, material = paint },
      },
      { position = vec3(0, 0.72, -0.18), scale = vec3(0.36, 0.14, 0.24), Model = { material = { color = "#161a22" } } },
    },
  }
end

--- Two crowds that cross through narrow doors, and a corridor in which one agent stands in another's way.
---@return Entity
function levels.yards()
  local level = build("game:yards", function()
    return 0.5
  end)
  local grid = level.NavGrid
  for index = 0, 23 do
    local column, row = 2 + index % 4 * 2, 1 + math.floor(index / 4) * 2
    local west, east = grid:cell_center(column, row), grid:cell_center(32 - column, 12 - row)
    add_walker(level, west, 1, "core:capsule").Agent:patrol { east, west }
    add_walker(level, east, 2, "core:capsule").Agent:patrol { west, east }
  end

  add_walker(level, grid:cell_center(17, 14), 3, "core:capsule").name = "idler"
  local ends = { grid:cell_center(25, 14), grid:cell_center(7, 14) }
  add_walker(level, ends[2], 4, "core:capsule").Agent:patrol(ends)
  return level
end

--- Every agent walks to one goal after another.
---@return Entity
function levels.town()
  local level = build("game:town", function(column, row)
    return 1 + (math.floor(column / 16) * 7 + math.floor(row / 16) * 3) % 4 * 0.6
  end)
  for index = 1, 2000 do
    local walker = add_walker(level, assert(level.NavGrid:random_point()), index % #COLORS + 1, "core:box").Walker
    walker.wanders = true
    walker:wander()
  end
  return level
end

return levels
