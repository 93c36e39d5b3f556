-- Saves, snapshots, stored values and tweens, as a game sees them.

local errors = require("cairn.errors")
local kinds = require("cairn.kinds")
local native = require("cairn.native")

local runtime = native.runtime

local flow = {}

--- The members of `cairn`.
flow.members = {}
local members = flow.members

---@param slot any
---@return any
local function slot_name(slot)
  return type(slot) == "number" and tostring(slot) or slot
end

---@param problem string?
---@return boolean, string?
local function outcome(problem)
  return problem == nil, problem
end

---@param slot string|integer
---@param info any
function members.save(slot, info)
  runtime.save(slot_name(slot), info)
end

---@param slot string|integer
---@return boolean, string?
function members.load(slot)
  return outcome(runtime.load(slot_name(slot)))
end

---@param slot string|integer
---@return boolean, string?
function members.delete_save(slot)
  return outcome(runtime.delete_save(slot_name(slot)))
end

---@return table[]
function members.list_saves()
  return (runtime.list_saves())
end

---@param key string
---@param value any
---@return boolean, string?
function members.store(key, value)
  return outcome(runtime.store(key, value))
end

---@param key string
---@return any
function members.stored(key)
  return (runtime.stored(key))
end

--- The snapshots that are waiting for the end of the tick, by ticket.
---@type table<integer, table>
local unfilled = {}
local last_ticket = 0

--- With a metatable, a snapshot is not copied into a later one by a field that holds it.
local Snapshot = { __metatable = "a snapshot" }

---@return table
function members.snapshot()
  runtime.snapshot(last_ticket + 1)
  last_ticket = last_ticket + 1
  unfilled[last_ticket] = setmetatable({}, Snapshot)
  return unfilled[last_ticket]
end

--- Called by the engine.
---@param ticket integer
---@param bytes string
---@param tick integer
function flow.fill_snapshot(ticket, bytes, tick)
  local snapshot = unfilled[ticket]
  snapshot.bytes, snapshot.tick, unfilled[ticket] = bytes, tick, nil
end

---@param snapshot table|string
---@param inputs table[]?
function members.restore(snapshot, inputs)
  if getmetatable(snapshot) == "a snapshot" then
    if not snapshot.bytes then
      errors.raise("a snapshot is taken after its tick, so this one cannot be restored yet")
    end
    snapshot = snapshot.bytes
  elseif type(snapshot) ~= "string" then
    errors.expected("cairn.restore", "a snapshot or its bytes", snapshot)
  end
  runtime.restore(snapshot, inputs)
end

---@param what string
---@param target any
---@return any entity, integer? type_id
local function split_target(what, target)
  local part_type = kinds.part_type(target)
  if part_type then
    return part_type.owner(target), part_type.id
  elseif kinds.of(target) ~= "entity" then
    errors.expected(what, "an entity or a part", target)
  end
  return target, nil
end

---@param target any
---@param goals table
---@param seconds number
---@param options table?
function members.tween(target, goals, seconds, options)
  local entity, type_id = split_target("cairn.tween", target)
  runtime.tween(entity, type_id, goals, seconds, options)
end

---@param target any
---@param name string
function members.cancel(target, name)
  local entity, type_id = split_target("cairn.cancel", target)
  runtime.cancel(entity, type_id, name)
end

return flow
