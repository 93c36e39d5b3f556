-- Generates values for a schema type: a valid one, invalid ones, edge cases, and arbitrary ones.
local records = (...).records

---@class fuzz.Type
---@field kind string A kind of the schema or, for functions written in Lua, a key of `LUA_TYPE_VALUES`.
---@field optional boolean?
---@field or_asset boolean?
---@field min number?
---@field max number?
---@field choices string[]?
---@field element fuzz.Type?
---@field record string?

---@class fuzz.Parameter
---@field name string
---@field type fuzz.Type

Values = {}

--- Stands for nil in a list of values.
Values.NIL = setmetatable({}, {})

--- The entities and parts to pass: a destroyed entity, a part of it, and existing ones. misuse.lua sets them.
---@type table<string, any>
Values.entities = {}

local NIL, NAN, LARGEST = Values.NIL, 0 / 0, 1.7976931348623157e308
local HUGE_TEXT = ("é long word "):rep(10000)

---@param value any
---@param count integer
---@return any[]
local function repeated(value, count)
  local list = {}
  for index = 1, count do
    list[index] = value
  end
  return list
end

local HUGE_LIST, CYCLE, DEEP = repeated(1, 5000), {}, {}
CYCLE[1] = CYCLE
for _ = 1, 1000 do
  DEEP = { DEEP }
end

--- Names that exist in the scenes and assets, by the name of the field or parameter that takes them.
local KNOWN_NAMES = {
  action = { "jump", "space" },
  asset = { "game:pennant", "game:checks", "game:blip", "core:box" },
  bus = { "master" },
  clip = { "Rise", "wave", "rest" },
  controls = { "space", "-a", "gamepad_left_x" },
  heightmap = { "game:dune", "game:slope" },
  id = { "game:checks", "game:pennant", "game:cloth", "game:blip", "game:dune", "core:box", "made:1", "made:2" },
  joint = { "Pole", "Cloth" },
  layer = { "upper", "default" },
  map = { "extra:yard" },
  model = { "core:box", "game:pennant", "core:plane" },
  name = { "crate", "wind", "Billow", "Body", "Model", "Animator", "NavGrid", "Terrain", "Agent", "Log" },
  when = { "calm", "wind > 1e999", "not not" },
}
local FALLBACK_NAMES = { "game:checks", "Rise", "Pole", "Body", "ring" }
local BAD_NAMES = { "", "no such word", "\0", "\255\192", "../a", "game:pennant#", HUGE_TEXT }

--- The required fields of each record.
local REQUIRED_FIELDS = {
  AnimationLayer = { name = "upper" },
  AnimationState = { clip = "Rise" },
  BlendPoint = { clip = "Rise" },
  HeightmapData = { width = 3, height = 3 },
  JointGoal = { joint = "Pole" },
  MeshData = { positions = { vec3.zero, vec3.right, vec3.up } },
  Scatter = { model = "core:box" },
  TextureData = { width = 2, height = 2 },
  TextureMap = { image = "game:checks" },
  Transition = { to = "rest", at_end = true },
}

--- A valid value and the edge cases, for parameters that accept any value of one Lua type.
---@type table<string, any[]>
local LUA_TYPE_VALUES = {
  real = { 1, 0, -1, NAN, math.huge, -LARGEST },
  vector = { vec3.up, vec3.zero, vec3(NAN), vec3(math.huge), vec3(1e-300) },
  rotation = { quat.identity, quat(0, 0, 0, 0), quat(NAN, 0, 0, 1), quat(1e300, 0, 0, 0) },
  matrix = { mat4.identity, mat4.compose(vec3(NAN)), mat4.compose(vec3.zero, nil, vec3.zero) },
  callback = { function() end, error, math.abs, cairn.wait_ticks, coroutine.yield },
}

---@param value any
---@return any
function Values.unwrap(value)
  if rawequal(value, NIL) then
    return nil
  end
  return value
end

---@param record string
---@param name string?
---@param value any
---@return table
local function record_with(record, name, value)
  local fields = {}
  for key, needed in pairs(REQUIRED_FIELDS[record] or {}) do
    fields[key] = needed
  end
  if name then
    fields[name] = Values.unwrap(value)
  end
  return fields
end

--- Adds to `into` the results of `inner` for each type nested in `type`, each inside an otherwise valid value.
---@param into any[]
---@param type fuzz.Type
---@param name string
---@param inner fun(type: fuzz.Type, name: string, nested: boolean): any[]
local function add_nested(into, type, name, inner)
  for _, field in ipairs(records[type.record] or {}) do
    for _, value in ipairs(inner(field.type, field.name, true)) do
      into[#into + 1] = record_with(type.record, field.name, value)
    end
  end
  for _, value in ipairs(type.element and inner(type.element, name, true) or {}) do
    into[#into + 1] = { [type.kind == "list" and 1 or KNOWN_NAMES.name[2]] = Values.unwrap(value) }
  end
end

---@type table<string, fun(number: number): any>
local FROM_NUMBER = {
  integer = math.floor,
  number = tonumber,
  color = tonumber,
  vec3 = function(number)
    return vec3(number)
  end,
  pair = function(number)
    return { number, number }
  end,
}

--- Values of the right type, or nearly, which may be either accepted or refused. The first is an ordinary value.
---@param type fuzz.Type
---@param name string
---@param nested boolean? Whether it is within another value, and so gets fewer.
---@return any[]
function Values.edges(type, name, nested)
  local kind, all = type.kind, {}
  local function add(list)
    for _, value in ipairs(list) do
      all[#all + 1] = value
    end
  end
  if FROM_NUMBER[kind] then
    local min, max = type.min or -LARGEST, type.max or LARGEST
    for _, number in ipairs { 1, min, max, 0, 1e-300, -1, 3e9, -1e19, 1e39 } do
      if (number >= min and number <= max) or #all == 0 then
        all[#all + 1] = FROM_NUMBER[kind](math.min(math.max(number, min), max))
      end
    end
    add(kind == "pair" and { { min, max }, { max, min } } or kind == "vec3" and { vec3(max, min, 0) } or {})
  elseif kind == "string" or kind == "asset" then
    add(KNOWN_NAMES[name] or FALLBACK_NAMES)
    add(nested and { "", "\255" } or BAD_NAMES)
  elseif kind == "any" then
    add { 1, true, NAN, "game:start", vec3(LARGEST), error, Values.entities.stale, Values.entities.part, {} }
    add(nested and {} or { NIL, CYCLE, DEEP, HUGE_LIST, HUGE_TEXT, { "..", ".#" }, { position = vec3(1e300) } })
    add(nested and {} or { { Body = { mass = NAN } }, { children = CYCLE }, { prefab = "game:start" }, { count = 1 } })
  elseif kind == "entity" or kind == "owner" then
    add { Values.entities.existing, Values.entities.own, kind == "entity" and "crate" or Values.entities.own_part }
  elseif kind == "record" then
    add { record_with(type.record), {}, type.or_asset and "game:cloth" or nil }
  elseif type.element then
    local item = Values.edges(type.element, name, true)[1]
    add { {}, repeated(item, 3), not nested and repeated(item, type.element.record and 40 or 5000) or nil }
  else
    add(LUA_TYPE_VALUES[kind] or kind == "quat" and { quat.identity, { 1e-6, 0, 0, 0 }, { 1e150, 1, 0, 0 } } or {})
    add(kind == "boolean" and { true, false } or type.choices or {})
  end
  add(type.optional and { NIL } or {})
  add_nested(all, type, name, Values.edges)
  return all
end

--- Invalid values, each of which must be refused.
---@param type fuzz.Type
---@param name string
---@param nested boolean?
---@return any[]
function Values.invalid(type, name, nested)
  local kind, all = type.kind, {}
  ---@param exceptions string The kinds that take the values.
  ---@param ... any
  local function add(exceptions, ...)
    for index = 1, (" any " .. exceptions .. " "):find(" " .. kind .. " ", 1, true) and 0 or select("#", ...) do
      all[#all + 1] = (select(index, ...))
    end
  end
  local texts = type.or_asset and kind or "string asset"
  add("callback", error)
  add("boolean", true)
  add("real", NAN, -math.huge)
  add(type.max == math.huge and kind or "real", math.huge)
  add("real number color", 0.5)
  add(texts, "no such word")
  add("vector", vec3(0, NAN, 0))
  add("", Values.entities.stale)
  if not nested then
    add(type.optional and kind or "entity", NIL)
    add("", coroutine.create(error), Values.entities.part)
    add(type.element and type.element.kind == "any" and kind or "", setmetatable({}, {}))
    add("rotation", quat(0, 0, 0, 0))
    add("matrix", mat4.identity)
    add("list map", HUGE_LIST, CYCLE, DEEP)
    add(texts, HUGE_TEXT)
    add("map", { no_such_field = 1 })
  end
  if FROM_NUMBER[kind] and kind ~= "color" then
    for _, beyond in ipairs { type.min - 1 - math.abs(type.min) * 1e-9, type.max + 1 + math.abs(type.max) * 1e-9 } do
      add(beyond == type.max and kind or "", FROM_NUMBER[kind](beyond))
    end
  end
  add_nested(all, type, name, Values.invalid)
  return all
end

--- A value that is assembled from edge cases, and occasionally from an invalid value.
---@param type fuzz.Type
---@param name string
---@param choose fun(count: integer): integer
---@return any
function Values.any(type, name, choose)
  local roll = choose(16)
  if type.record and roll > 2 then
    local fields, value = records[type.record], record_with(type.record)
    for _ = 1, choose(4) do
      local field = fields[choose(#fields)]
      value[field.name] = Values.any(field.type, field.name, choose)
    end
    -- The largest image or heightmap is allowed, and takes a gigabyte.
    value.height = REQUIRED_FIELDS[type.record] and REQUIRED_FIELDS[type.record].height or value.height
    return value
  elseif type.element and roll > 2 then
    local value = {}
    for index = 1, choose(3) do
      value[type.kind == "list" and index or KNOWN_NAMES.name[choose(#KNOWN_NAMES.name)]] =
        Values.any(type.element, name, choose)
    end
    return value
  elseif FROM_NUMBER[type.kind] and roll > 10 then
    return FROM_NUMBER[type.kind]((choose(256) - 64) / 16)
  end
  local all = roll == 1 and type.kind ~= "any" and Values.invalid(type, name) or Values.edges(type, name)
  return Values.unwrap(all[choose(#all)])
end
