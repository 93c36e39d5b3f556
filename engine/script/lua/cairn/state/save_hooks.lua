-- The Lua side of src/heap/lua_state.cpp: what happens before and after a load or a rewind.

local util = require("jit.util")
local timers = require("cairn.api.timers")
local values = require("cairn.core.values")
local part_state = require("cairn.state.part_state")
local ordered = require("cairn.stdlib.ordered")

local save_hooks = { load_column = part_state.load_column }

--- From now on, an entity whose index is reused may come back.
function save_hooks.retain_handles()
  values.retains_displaced_handles = true
end

save_hooks.begin_rewind = part_state.begin_rewind

---@param rearranged integer[]
function save_hooks.end_rewind(rearranged)
  part_state.end_rewind(rearranged)
  ordered.forget_validated()
end

--- Returns a function that gives the tables the entries that they have now.
---@param tables table[]
---@return function
function save_hooks.remember_tables(tables)
  local copies = {}
  for _, original in ipairs(tables) do
    copies[original] = {}
    for key, value in next, original do
      copies[original][key] = value
    end
  end
  return function()
    for original, copy in next, copies do
      for key in next, original do
        rawset(original, key, nil)
      end
      for key, value in next, copy do
        rawset(original, key, value)
      end
    end
    ordered.forget_validated()
  end
end

--- The closures that compiled code has as constants. It takes their closed upvalues to stay closed.
---@return function[]
function save_hooks.compiled_closures()
  local closures = {}
  -- A trace's number may be free, but never many in a row.
  local number, last = 1, 0
  while number < last + 64 do
    local trace = number --[[@as any]]
    local info = util.traceinfo(trace)
    for index = -1, info and -info.nk or 0, -1 do
      local constant = util.tracek(trace, index)
      closures[#closures + 1], last = type(constant) == "function" and constant or nil, number
    end
    number = number + 1
  end
  return closures
end

--- Saves of formats 1 and 2 list the destroyed entities that fields refer to, whose serials only a handle stores.
---@param destroyed number[][] The serial, index and generation of each.
function save_hooks.begin_load(destroyed)
  values.set_destroyed_serials(destroyed)
end

---@param loaded_timers any[] Every timer's table in the save, those that wait first.
---@param waiting_count integer
---@param count integer
function save_hooks.end_load(loaded_timers, waiting_count, count)
  values.set_destroyed_serials(nil)
  timers.adopt(loaded_timers, waiting_count, count)
  part_state.end_load()
  ordered.forget_validated()
end

return save_hooks
