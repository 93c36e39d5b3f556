-- `cairn.data`. Each table of a file has one read-only view (world/views.lua), whose state is only its place in the file.
-- So snapshots and saves hold none of the contents, and a view follows the file when that is edited or patched.
-- A row's place in its list is its `id` if it has one, and otherwise its number.

local bridge = require("cairn.core.bridge")
local errors = require("cairn.core.errors")
local native = require("cairn.core.native")
local roots = require("cairn.state.roots")
local views = require("cairn.world.views")

local type, getfenv, shared, runtime = type, debug.getfenv, bridge.shared, native.runtime

local data = {}

---@class cairn.DataNode
---@field contents table
---@field children table<any, cairn.DataNode> By the last key of their place.
---@field id_keys table<integer, string>? For a list whose rows have IDs: the key in each one's place.
---@field rows table<string, table>? Those rows, by that key.
---@field place any[] The file's ID, and then the keys that lead to it.
---@field file cairn.DataFile
---@field view userdata

---@class cairn.DataFile
---@field revision number
---@field value any
---@field columns table<string, string>? For a table: each column's name by its `simplified` one.
---@field root cairn.DataNode?

---@type table<string, cairn.DataFile>
local files = {}
--- By the state of each view.
---@type table<table, cairn.DataNode>
local nodes = {}
local checked_epoch = -1

---@param name string
---@return string
local function simplified(name)
  return (name:lower():gsub("[ _-]", ""))
end

--- It sets a key that stands for an ID apart from any that a file has.
local ID_MARK = "\0"

--- The first of these that a row has is its ID.
local ID_COLUMNS = { "id", "key", "name" }

---@param row table
---@param columns table<string, string>?
---@return any
local function id_of(row, columns)
  for _, name in ipairs(ID_COLUMNS) do
    local id = row[columns and columns[name] or name]
    if id then
      return id
    end
  end
end

--- Of rows that have the same ID, the first is known by it.
---@param node cairn.DataNode
local function index_rows(node)
  node.id_keys, node.rows = nil, nil
  for index, row in ipairs(node.contents) do
    local id = type(row) == "table" and id_of(row, node.file.columns)
    local key = (type(id) == "string" or type(id) == "number") and ID_MARK .. id
    if key and not (node.rows and node.rows[key]) then
      node.id_keys, node.rows = node.id_keys or {}, node.rows or {}
      node.id_keys[index], node.rows[key] = key, row
    end
  end
end

---@param node cairn.DataNode
---@param key any
---@return any
local function contents_at(node, key)
  return node.rows and node.rows[key] or node.contents[key]
end

---@param node cairn.DataNode
---@param contents any
local function fill(node, contents)
  node.contents = type(contents) == "table" and contents or {}
  index_rows(node)
  for key, child in pairs(node.children) do
    fill(child, contents_at(node, key))
  end
end

---@param id string
---@param file cairn.DataFile
local function read_into(id, file)
  local read = runtime.read_data(id)
  file.value, file.revision, file.columns = read.value, runtime.data_revision(id), read.is_table and {} or nil
  local seen = {}
  for _, row in ipairs(read.is_table and read.value or seen) do
    for name in pairs(row) do
      if not seen[name] then
        local rival = file.columns[simplified(name)]
        seen[name], file.columns[simplified(name)] = true, rival and rival < name and rival or name
      end
    end
  end
  if file.root then
    fill(file.root, file.value)
  end
end

local function follow_reloads()
  bridge.end_trace()
  checked_epoch = shared.epoch
  for id, file in pairs(files) do
    local revision = runtime.data_revision(id)
    if revision >= 0 and revision ~= file.revision then
      read_into(id, file)
    end
  end
end

---@param state table
---@return cairn.DataNode
local function node_of(state, ...)
  if checked_epoch ~= shared.epoch then
    follow_reloads()
  end
  return nodes[state]
end

local function refuse_write()
  errors.raise("a data file is read-only; cairn.copy gives a table of your own to change")
end

local SOURCE = { read = refuse_write, write = refuse_write }
local state_metatable = {
  __index = function(state, key, ...)
    return key == "data" and node_of(state).contents or key == "source" and SOURCE or nil
  end,
}
roots.name_table(state_metatable, "state of a data view")

local prototype = newproxy(true)
local metatable = getmetatable(prototype)

---@param file cairn.DataFile
---@param place any[]
---@param contents any
---@return cairn.DataNode
local function new_node(file, place, contents)
  bridge.end_trace()
  local state = setmetatable({ place = place }, state_metatable)
  nodes[state] =
    { children = {}, place = place, file = file, view = debug.setfenv(newproxy(prototype), state), contents = {} }
  fill(nodes[state], contents)
  local number = #views.data_views + 1
  views.data_views[number], views.data_numbers[nodes[state].view] = nodes[state].view, number
  return nodes[state]
end

---@param node cairn.DataNode
---@param key any
---@return cairn.DataNode
local function child_of(node, key, ...)
  key = node.id_keys and node.id_keys[key] or key
  if not node.children[key] then
    local place = { unpack(node.place) }
    place[#place + 1] = key
    node.children[key] = new_node(node.file, place, contents_at(node, key))
  end
  return node.children[key]
end

--- For each key that a row has lacked, its `simplified` form.
---@type table<string, string>
local simple_keys = setmetatable({}, {
  __index = function(known, key)
    known[key] = simplified(key)
    return known[key]
  end,
})

function metatable.__index(view, key, ...)
  local node = node_of(getfenv(view))
  local item = node.contents[key]
  if type(item) == "table" then
    return child_of(node, key).view
  elseif type(item) == "nil" and type(key) == "string" and node.file.columns then
    return node.contents[node.file.columns[simple_keys[key]]]
  end
  return item
end

function metatable.__len(view, ...)
  return #node_of(getfenv(view)).contents
end

function metatable.__tostring()
  return "table"
end

metatable.__newindex = refuse_write

---@param id string
---@return cairn.DataFile
local function open(id)
  if not files[id] then
    local file = { revision = -1 }
    read_into(id, file)
    files[id], file.root = file, new_node(file, { id }, file.value)
  end
  return files[id]
end

---@param id string
---@return any
function data.read(id)
  if type(id) ~= "string" then
    errors.expected("cairn.data", "an ID", id)
  elseif checked_epoch ~= shared.epoch then
    follow_reloads()
  end
  local file = open(id)
  return type(file.value) == "table" and file.root.view or file.value
end

--- Nil for a view of anything else.
---@param view userdata
---@return any[]?
function data.place_of(view)
  local node = nodes[getfenv(view)]
  return node and node.place
end

--- The view at a place from a save. It is empty if the file no longer has that place, and nil if the file has gone.
---@param place any[]
---@return userdata?
function data.view_at(place)
  assert(type(place[1]) == "string" and #place <= 256)
  local node = runtime.data_revision(place[1]) >= 0 and open(place[1]).root or nil
  for index = 2, #place do
    assert(type(place[index]) == "string" or place[index] >= 1)
    if node and not contents_at(node, place[index]) then
      local key = tostring(place[index])
      local name = key:sub(1, #ID_MARK) == ID_MARK and key:sub(#ID_MARK + 1) or key
      runtime.warn(("%s no longer has the row %s, so it is empty"):format(place[1], name))
    end
    node = node and child_of(node, place[index])
  end
  return node and node.view
end

return data
