-- The `cairn` functions for saves, snapshots and stored values.

local timers = require("cairn.api.timers")
local bridge = require("cairn.core.bridge")
local errors = require("cairn.core.errors")
local native = require("cairn.core.native")
local roots = require("cairn.state.roots")

local runtime = native.runtime

local saves = {}

--- The functions to add to `cairn`.
saves.members = {}
local members = saves.members

---@param slot any
---@return any
local function slot_name(slot)
  return type(slot) == "number" and tostring(slot) or slot
end

---@param problem string?
---@return boolean, string?
local function to_status(problem)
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
  return to_status(runtime.load(slot_name(slot)))
end

---@param slot string|integer
---@return boolean, string?
function members.delete_save(slot)
  return to_status(runtime.delete_save(slot_name(slot)))
end

---@return table[]
function members.list_saves()
  return (runtime.list_saves())
end

---@param key string
---@param value any
---@return boolean, string?
function members.store(key, value)
  return to_status(runtime.store(key, value))
end

---@param key string
---@return any
function members.stored(key)
  return (runtime.stored(key))
end

--- The key of a snapshot's native half. It is a table, so that a game cannot name it.
local NATIVE = {}

local Snapshot = roots.snapshot_metatable
Snapshot.__metatable = "a snapshot"

--- Its bytes take as long as a save to write, so that is done when they are first read.
function Snapshot.__index(snapshot, key)
  if key == "bytes" and rawget(snapshot, NATIVE) then
    local bytes, problem = bridge.heap.snapshot_bytes(snapshot[NATIVE])
    snapshot.bytes = bytes or errors.raise("the snapshot %s", problem)
    return bytes
  end
end

---@param tick integer?
---@param bytes string?
---@return table
function saves.snapshot_of_bytes(tick, bytes)
  return (setmetatable({ tick = tick, bytes = bytes }, Snapshot))
end

---@return table
function members.snapshot()
  runtime.check_state_request()
  local snapshot = setmetatable({}, Snapshot)
  bridge.heap.request_snapshot(function(tick, taken)
    snapshot.tick, snapshot[NATIVE] = tick, taken
  end)
  return snapshot
end

---@param snapshot table|string
---@param inputs table[]?
function members.restore(snapshot, inputs)
  runtime.check_state_request()
  local taken = getmetatable(snapshot) == "a snapshot" and rawget(snapshot --[[@as table]], NATIVE)
  local bytes = not taken and getmetatable(snapshot) == "a snapshot" and snapshot.bytes or snapshot
  if getmetatable(bytes) == "a snapshot" and not taken then
    errors.raise("a snapshot is taken after its tick, so this one cannot be restored yet")
  elseif type(bytes) ~= "string" and not taken then
    errors.expected("cairn.restore", "a snapshot or its bytes", snapshot)
  end
  bridge.heap.stage_restore(taken or nil, timers.running)
  runtime.restore(not taken and bytes or nil, inputs)
end

return saves
