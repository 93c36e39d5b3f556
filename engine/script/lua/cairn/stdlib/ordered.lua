-- `pairs` and `next` in a fixed order: numbers, then strings, then booleans, entities by age, and rows of data files.
--
-- LuaJIT's own order changes from run to run, which would break replay, and sorting on every call is far too slow, so
-- sorted orders are cached. Small tables share theirs through a trie of key sequences. A large table has its own, which
-- is updated when its keys change.

local ffi = require("ffi")
local bridge = require("cairn.core.bridge")
local errors = require("cairn.core.errors")
local value_types = require("cairn.core.value_types")
local roots = require("cairn.state.roots")
local views = require("cairn.world.views")

local next, type, rawget, rawequal, istype = next, type, rawget, rawequal, ffi.istype
local shared, Entity, end_trace = bridge.shared, bridge.Entity, bridge.end_trace
local WEAK_KEYS = { __mode = "k" }

local ordered = {}

---@class cairn.Order
---@field keys any[]
---@field after table<any, any> Each key's successor, with FIRST before them all and LAST after.
---@field iterate fun(t: table, key: any): any, any

local FIRST, LAST, ORDER = {}, {}, {}
--- The most keys that a small table has: the number of steps in `node_of`.
local MAX_SMALL_KEYS = 8
local MAX_TRIE_NODES = 50000
local TYPE_RANKS = { number = 1, string = 2, boolean = 3, cdata = 4, userdata = 5 }

local trie, trie_nodes = {}, 0
---@type table<table, cairn.Order>
local large_orders = setmetatable({}, WEAK_KEYS)
--- The large tables whose order has been validated since `next` last started on them. It is cleared for each tick and
--- each frame, so that a cursor held across ticks sees new keys, and no frame changes what a tick sees.
---@type table<table, cairn.Order>
local validated = {}
local validated_epoch = -1

---@param key any
---@return boolean
local function has_order(key)
  local kind = type(key)
  return kind == "string" or kind == "number" or kind == "boolean" or istype(Entity, key)
end
ordered.has_order = has_order

---@param key any
local function check_key(key)
  if not has_order(key) and not views.data_numbers[key] then
    errors.raise(
      "a table with %s as a key has no order that repeats from run to run: "
        .. "pairs and next take numbers, strings, booleans, entities and rows of cairn.data",
      value_types.describe(key)
    )
  end
end

---@param a any
---@param b any
---@return boolean
local function less(a, b)
  local kind, other_kind = type(a), type(b)
  if kind ~= other_kind then
    return TYPE_RANKS[kind] < TYPE_RANKS[other_kind]
  elseif kind == "cdata" then
    return a._serial < b._serial
  elseif kind == "boolean" then
    return b and not a
  elseif kind == "userdata" then
    local first, second, index = debug.getfenv(a).place, debug.getfenv(b).place, 1
    while first[index] and first[index] == second[index] do
      index = index + 1
    end
    return second[index] ~= nil and (first[index] == nil or less(first[index], second[index]))
  end
  return a < b
end

--- The order of `t`. With an `old` one, only the keys that are new to it are sorted.
---@param t table
---@param old cairn.Order?
---@return cairn.Order
local function make_order(t, old)
  end_trace()
  local added, in_order = {}, true
  for key in next, t do
    if not old or rawequal(old.after[key], nil) then
      check_key(key)
      in_order = in_order and (#added == 0 or less(added[#added], key))
      added[#added + 1] = key
    end
  end
  if not in_order then
    table.sort(added, less)
  end

  local keys, merged = {}, 0
  for _, key in ipairs(old and old.keys or keys) do
    if not rawequal(rawget(t, key), nil) then
      while merged < #added and less(added[merged + 1], key) do
        merged = merged + 1
        keys[#keys + 1] = added[merged]
      end
      keys[#keys + 1] = key
    end
  end
  table.move(added, merged + 1, #added, #keys + 1, keys)

  ---@type table<any, any>, any
  local after, previous = {}, FIRST
  for _, key in ipairs(keys) do
    after[previous], previous = key, key
  end
  after[previous] = LAST

  ---@param iterated table
  ---@param key any
  ---@return any, any
  local function iterate(iterated, key)
    if rawequal(key, nil) then
      key = FIRST
    end
    key = after[key]
    if rawequal(key, LAST) then
      return nil
    end
    local value = rawget(iterated, key)
    if rawequal(value, nil) then
      -- The key was removed during the iteration.
      return iterate(iterated, key)
    end
    return key, value
  end
  return { keys = keys, after = after, iterate = iterate }
end

---@param t table
---@return cairn.Order
local function large_order(t)
  end_trace()
  local order = large_orders[t]
  if order then
    local after, known, count = order.after, 0, 0
    for key in next, t do
      count = count + 1
      known = known + (rawequal(after[key], nil) and 0 or 1)
    end
    if known == count and count == #order.keys then
      return order
    end
  end
  order = make_order(t, order)
  large_orders[t] = order
  return order
end

---@param node table
---@param key any
---@return table
local function grow_trie(node, key)
  check_key(key)
  trie_nodes = trie_nodes + 1
  if trie_nodes > MAX_TRIE_NODES then
    trie, trie_nodes = {}, 0
  end
  node[key] = {}
  return node[key]
end

--- Follows `key` down the trie, and returns that node and the key after `key` in LuaJIT's own order.
---@param t table
---@param node table
---@param key any
---@return table, any
local function step(t, node, key)
  if rawequal(key, nil) then
    return node, nil
  end
  return node[key] or grow_trie(node, key), (next(t, key))
end

--- The trie node for a small table's keys, or nil for a large table. The steps are unrolled, so that they add no loop
--- to the caller's trace.
---@param t table
---@return table?
local function node_of(t)
  local node, key = step(t, trie, (next(t)))
  node, key = step(t, step(t, step(t, node, key)))
  node, key = step(t, step(t, step(t, step(t, node, key))))
  return rawequal(key, nil) and node or nil
end

---@param t table
---@param node table?
---@return cairn.Order
local function order_of(t, node)
  if not node then
    return (large_order(t))
  end
  node[ORDER] = node[ORDER] or make_order(t)
  return node[ORDER]
end

--- The least key of `t` that is greater than `bound`, which may be nil or no longer in `t`, and its value.
---@param t table
---@param bound any
---@return any, any
local function least_after(t, bound)
  end_trace()
  local least, least_value
  for key, value in next, t do
    check_key(key)
    if (rawequal(bound, nil) or less(bound, key)) and (rawequal(least, nil) or less(key, least)) then
      least, least_value = key, value
    end
  end
  if rawequal(least, nil) then
    return nil
  end
  return least, least_value
end

---@param t table
---@param node table?
---@return function, table, nil
local function slow_pairs(t, node)
  return order_of(t, node).iterate, t, nil
end

---@param view any
---@param key any
---@return any, any
local function next_in_view(view, key)
  key = ordered.next(views.plain(view), key)
  if rawequal(key, nil) then
    return nil
  end
  return key, view[key]
end

roots.name(next_in_view, "pairs of a view")

--- The keys that a function from `pairs` goes through. Nil for any other function.
---@param iterator function
---@return any[]?
function ordered.keys_of_iterator(iterator)
  if debug.getinfo(iterator, "S").source ~= "=cairn/stdlib/ordered" then
    return nil
  end
  for index = 1, debug.getinfo(iterator, "u").nups do
    local name, after = debug.getupvalue(iterator, index)
    if name == "after" then
      local keys, key = {}, after[FIRST]
      while not rawequal(key, LAST) do
        keys[#keys + 1], key = key, after[key]
      end
      return keys
    end
  end
end

---@param keys any[]
---@return function
function ordered.iterator_over(keys)
  local t = {}
  for _, key in ipairs(keys) do
    t[key] = true
  end
  return make_order(t).iterate
end

---@param t any
---@return function, table, nil
function ordered.pairs(t, ...)
  if type(t) == "userdata" then
    return next_in_view, t, nil
  elseif type(t) ~= "table" then
    errors.expected("pairs", "a table", t)
  end
  local node = node_of(t)
  if node and node[ORDER] then
    return node[ORDER].iterate, t, nil
  end
  return slow_pairs(t, node)
end

---@param t any
---@param key any
---@return any, any
function ordered.next(t, key)
  if type(t) == "userdata" then
    return next_in_view(t, key)
  elseif type(t) ~= "table" then
    errors.expected("next", "a table", t)
  end
  if validated_epoch ~= shared.epoch then
    validated, validated_epoch = setmetatable({}, WEAK_KEYS), shared.epoch
  end
  local order = validated[t]
  if rawequal(key, nil) then
    if rawequal(next(t), nil) then
      return nil
    elseif order then
      validated[t] = nil
    end
    return least_after(t, nil)
  end
  if not order or rawequal(order.after[key], nil) then
    order = order_of(t, node_of(t))
    if #order.keys > MAX_SMALL_KEYS then
      validated[t] = order
    end
  end
  if rawequal(order.after[key], nil) then
    check_key(key)
    return least_after(t, key)
  end
  return order.iterate(t, key)
end

--- After a load or a rewind, a table may have other keys within the same epoch.
function ordered.forget_validated()
  validated_epoch = -1
end

return ordered
