-- The `cairn` table: C++'s functions and properties, and the ones that are written in Lua.

local errors = require("cairn.errors")
local flow = require("cairn.flow")
local heightmaps = require("cairn.heightmaps")
local kinds = require("cairn.kinds")
local lua_parts = require("cairn.lua_parts")
local messages = require("cairn.messages")
local native = require("cairn.native")
local timers = require("cairn.timers")
local values = require("cairn.values")
local views = require("cairn.views")

local api = {}

--- True while the engine's own Lua parts are being declared.
api.declaring_built_ins = false

---@class cairn.Namespace
---@field table table What the game sees.
---@field getters table<string, function>
---@field setters table<string, function>

---@param name string
---@return cairn.Namespace
local function new_namespace(name)
  local getters, setters = {}, {}
  local metatable = {}

  function metatable.__index(members, key, ...)
    local get = getters[key]
    if not get then
      native.raise_unknown(name .. " has no '%s'", key, members, getters)
    end
    return (get())
  end

  function metatable.__newindex(_, key, value)
    if getters[key] and not setters[key] then
      errors.raise("%s.%s is read-only", name, key)
    elseif not setters[key] then
      native.raise_unknown(name .. " has no '%s' to set", key, setters)
    end
    setters[key](value)
  end

  return { table = setmetatable({}, metatable), getters = getters, setters = setters }
end

--- `cairn.input.player(n)`: the same questions, asked of one player. They take a dot or a colon.
---@param input table
local function add_players(input)
  local players, connected = {}, native.runtime.player_connected
  rawset(input, "player", function(number)
    local player = players[number]
    if not player then
      connected(number)
      player = setmetatable({}, {
        __index = function(members, key)
          if key ~= "connected" then
            native.raise_unknown("a player has no '%s'", key, members, { connected = true })
          end
          return (connected(number))
        end,
      })
      for _, name in ipairs { "down", "pressed", "released", "axis" } do
        local ask = native.runtime["player_" .. name]
        player[name] = function(first, second)
          return (ask(rawequal(first, player) and second or first, number))
        end
      end
      players[number] = player
    end
    return player
  end)
end

---@param rows cairn.FunctionRow[]
---@return table
function api.build(rows)
  local root = new_namespace("cairn")
  ---@type table<string, cairn.Namespace>
  local namespaces = { [""] = root, runtime = { table = native.runtime, getters = {}, setters = {} } }
  for _, row in ipairs(rows) do
    local prefix, name = row.name:match("^(.-)%.?([^.]+)$")
    if not namespaces[prefix] then
      namespaces[prefix] = new_namespace("cairn." .. prefix)
      rawset(root.table, prefix, namespaces[prefix].table)
    end
    local namespace = namespaces[prefix]
    local home = row.form == "call" and namespace.table
      or row.form == "getter" and namespace.getters
      or namespace.setters
    rawset(home, name, native.bind(row))
  end

  local cairn = root.table
  timers.dt = cairn.time.dt
  add_players(cairn.input)
  rawset(cairn.heightmap, "from_function", heightmaps.maker(cairn.heightmap.new))
  rawset(cairn.material, "get", views.getter("a material", cairn.material.get, native.runtime.replace_material))
  for name, member in pairs {
    part = function(part_name, fields, options)
      return lua_parts.declare(part_name, fields, options, api.declaring_built_ins).class
    end,
    field = lua_parts.field,
    type = kinds.of,
    copy = values.copy,
    broadcast = messages.broadcast,
    after = timers.after,
    every = timers.every,
    start = timers.start,
    wait = timers.wait,
    wait_ticks = timers.wait_ticks,
  } do
    rawset(cairn, name, member)
  end
  for name, member in pairs(flow.members) do
    rawset(cairn, name, member)
  end
  return cairn
end

return api
