-- Handles that outlast a rewind or a load, although their entities are gone and others will get their numbers. See
-- include/cairn/script/local_handles.hpp.

local ffi = require("ffi")
local timers = require("cairn.api.timers")
local bridge = require("cairn.core.bridge")
local value_types = require("cairn.core.value_types")
local values = require("cairn.core.values")
local roots = require("cairn.state.roots")
local ordered = require("cairn.stdlib.ordered")
local registry = require("cairn.world.registry")

local local_handles = {}

---@class cairn.HandlePlace
---@field handle any Of an entity or a part.
---@field entity any

---@class cairn.HandleInVariable: cairn.HandlePlace
---@field get fun(): any
---@field set fun(new: any)

---@class cairn.HandleAsKey: cairn.HandlePlace
---@field into table

---@type cairn.HandleInVariable[], cairn.HandleAsKey[]
local places, keys = {}, {}

--- The entities that the rewind takes away: by the handles of their Lua parts, and by their indices.
---@type table<any, any>
local leaving = {}

---@param entities any[]
function local_handles.note_leaving(entities)
  leaving = {}
  for _, entity in ipairs(entities) do
    leaving[entity._index] = entity
    for _, part_type in next, registry.by_id do
      local part = part_type --[[@as cairn.LuaPartType]].handles and part_type.of(entity)
      leaving[part or entity] = entity
    end
  end
end

--- The entity of a handle, if it is a shared one from that serial on.
---@param item any
---@param first_serial integer
---@return any
local function later_entity(item, first_serial)
  if ffi.istype(bridge.Entity, item) then
    return item._index >= 0 and item._generation > 0 and item._serial >= first_serial and item
  end
  local part_type = value_types.part_type(item) --[[@as cairn.LuaPartType?]]
  if not part_type or part_type.handles then
    return leaving[item]
  end
  local entity = leaving[item._index]
  return entity and entity._generation == item._generation and entity
end

---@param callback any
---@return boolean
local function is_games_function(callback)
  return type(callback) == "function" and debug.getinfo(callback, "S").source:sub(1, 1) == "@"
end

--- One search for places.
---@class cairn.HandleSearch
---@field first_serial integer
---@field is_deep boolean Whether it follows all that variables lead to, and so reaches the whole game.
---@field waiting any[]
---@field seen table<any, boolean>
local Search = {}
Search.__index = Search

---@param item any
function Search:enter(item)
  if (type(item) == "table" or type(item) == "thread" or is_games_function(item)) and not self.seen[item] then
    self.waiting[#self.waiting + 1], self.seen[item] = item, true
  end
end

---@param get fun(): any
---@param set fun(new: any)
---@param is_followed boolean
function Search:visit(get, set, is_followed)
  local item = get()
  local entity = type(item) == "cdata" and later_entity(item, self.first_serial)
  if entity then
    places[#places + 1] = { handle = item, entity = entity, get = get, set = set }
  elseif is_followed then
    self:enter(item)
  end
end

---@param into table
---@param key any
---@param set function? For a part's field, whose key is the slot.
function Search:visit_entry(into, key, set)
  local item = rawget(into, key)
  if type(item) ~= "cdata" then
    return self:enter(item)
  elseif later_entity(item, self.first_serial) then
    self:visit(function()
      return (rawget(into, key))
    end, function(new)
      if set then
        set(key, new.alive and new or nil)
      else
        rawset(into, key, new)
      end
    end, false)
  end
end

---@param into table
function Search:visit_table(into)
  for key in next, into do
    local entity = type(key) == "cdata" and later_entity(key, self.first_serial)
    if entity then
      keys[#keys + 1] = { handle = key, entity = entity, into = into }
    end
    self:visit_entry(into, key)
  end
end

---@param callback function
function Search:visit_function(callback)
  for index = 1, debug.getinfo(callback, "u").nups do
    self:visit(function()
      return (select(2, debug.getupvalue(callback, index)))
    end, function(new)
      debug.setupvalue(callback, index, new)
    end, self.is_deep)
  end
end

---@param thread thread
function Search:visit_thread(thread)
  for level = 0, math.huge do
    local frame = coroutine.status(thread) == "suspended" and debug.getinfo(thread, level, "f")
    if not frame then
      break
    end
    self:enter(frame.func)
    for index = 1, is_games_function(frame.func) and math.huge or 0 do
      if not debug.getlocal(thread, level, index) then
        break
      end
      self:visit(function()
        return debug.getinfo(thread, level, "f") and select(2, debug.getlocal(thread, level, index))
      end, function(new)
        debug.setlocal(thread, level, index, new)
      end, self.is_deep)
    end
  end
end

function Search:enter_roots()
  self:enter(roots.session)
  for _, timer in next, timers.local_waiting do
    self:enter(timer.callback)
    self:enter(timer.thread)
  end
  for _, part_type in next, registry.by_id do
    ---@cast part_type cairn.LuaPartType
    for _, field in ipairs(part_type.handles and part_type.lowest_slot < -1 and part_type.boxed or {}) do
      for slot = part_type.lowest_slot, -2 do
        self:visit_entry(
          part_type.columns[field.id],
          slot,
          field.kind == "entity" and part_type.setters[field.name] or nil
        )
      end
    end
    self:enter(self.is_deep and part_type.handles and part_type.class)
  end
  self:enter(self.is_deep and roots.variables)
  self:enter(self.is_deep and roots.timers)
end

--- Call it after the rewind, so that nothing which was rewound holds such a handle.
---@param first_serial integer
---@param is_deep boolean?
---@return boolean
function local_handles.find(first_serial, is_deep)
  places, keys = {}, {}
  local search =
    setmetatable({ first_serial = first_serial, is_deep = is_deep == true, waiting = {}, seen = {} }, Search)
  search:enter_roots()
  while #search.waiting > 0 do
    local item = table.remove(search.waiting)
    if type(item) == "thread" then
      search:visit_thread(item)
    elseif type(item) == "function" then
      search:visit_function(item)
    elseif not roots.names[item] or item == roots.session or is_deep and item == roots.variables.globals then
      search:visit_table(item)
    end
  end
  leaving = {}
  return #places + #keys > 0
end

--- Nil if the place is to stay as it is.
---@param place cairn.HandlePlace
---@param moves table<integer, any>?
---@return any
local function new_handle_for(place, moves)
  local moved = moves ~= nil and moves[place.entity._serial]
  local part_type = value_types.part_type(place.handle)
  if part_type then
    return moved and part_type.of(moved) or nil
  end
  return moved == false and values.gone_entity(place.entity._serial) or moved
end

---@param moves table<integer, any>? By old serial: the new entity, or false. With none, all are gone.
function local_handles.replace(moves)
  for _, place in ipairs(places) do
    local new = new_handle_for(place, moves)
    if new and not rawequal(new, place.handle) and rawequal(place.get(), place.handle) then
      place.set(new)
    end
  end
  local rekeyed = {}
  for _, key in ipairs(keys) do
    local new = new_handle_for(key, moves)
    rekeyed[#rekeyed + 1] = new and { into = key.into, old = key.handle, new = new }
  end
  -- Two keys may have changed places.
  for _, move in ipairs(rekeyed) do
    move.value = rawget(move.into, move.old)
    rawset(move.into, move.old, nil)
  end
  for _, move in ipairs(rekeyed) do
    rawset(move.into, move.new, move.value)
  end
  places, keys = {}, {}
  ordered.forget_validated()
end

--- After a load or a restore: makes the handles of entities that are yet to be spawned dead for good.
---@param first_serial integer
---@param with_variables boolean
function local_handles.forget(first_serial, with_variables)
  if local_handles.find(first_serial, with_variables) then
    local_handles.replace(nil)
  end
end

return local_handles
