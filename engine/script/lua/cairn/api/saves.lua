-- The `cairn` functions for saves, snapshots and stored values.

local errors = require("cairn.core.errors")
local native = require("cairn.core.native")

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

--- The snapshots that will be filled at the end of the tick, by ID.
---@type table<integer, table>
local pending_snapshots = {}
local last_snapshot_id = 0

--- The metatable prevents a snapshot from being copied into a later snapshot through a field that holds it.
local Snapshot = { __metatable = "a snapshot" }

---@return table
function members.snapshot()
  runtime.snapshot(last_snapshot_id + 1)
  last_snapshot_id = last_snapshot_id + 1
  pending_snapshots[last_snapshot_id] = setmetatable({}, Snapshot)
  return pending_snapshots[last_snapshot_id]
end

--- Called from C++ when the snapshot has been taken.
---@param id integer
---@param bytes string
---@param tick integer
function saves.fill_snapshot(id, bytes, tick)
  local snapshot = pending_snapshots[id]
  snapshot.bytes, snapshot.tick, pending_snapshots[id] = bytes, tick, nil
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

return saves
