-- Timers, and coroutines that wait for them. The world counts the ticks, and this file stores the callbacks.

local bridge = require("cairn.core.bridge")
local errors = require("cairn.core.errors")
local native = require("cairn.core.native")
local value_types = require("cairn.core.value_types")
local roots = require("cairn.state.roots")
local coroutines = require("cairn.stdlib.coroutines")

local runtime, shared, yield = native.runtime, bridge.shared, coroutine.yield

--- What `cairn.after`, `cairn.every` and `cairn.start` return. Saves hold these tables, so their names must not change.
---@class cairn.Timer
---@field id integer|false The ID of the world's timer, once there has been one.
---@field first_id integer|false A coroutine has another for each wait.
---@field number number? Of a shared coroutine, by which the debugger knows it when ticks run again.
---@field owner any The entity or part whose removal ends it, or false.
---@field entity any That owner's entity, or false.
---@field callback function|false
---@field thread thread|false
---@field cancelled boolean

local timers = {}

--- Set when the runtime starts.
timers.dt = 1

--- The timer whose function or coroutine is running.
---@type cairn.Timer?
timers.running = nil

local FIRED, DROPPED = 0, 2
local MAX_TICKS = 2 ^ 50
local LOCAL_IDS = 2 ^ 52
--- What a coroutine yields before the number of ticks that it waits for.
local WAIT = {}

---@type table<integer, cairn.Timer>, table<integer, cairn.Timer>
local shared_waiting, local_waiting = roots.timers, {}
timers.local_waiting = local_waiting

--- The coroutine that may wait now.
---@type thread?
local waitable_thread

--- While `on_load` runs: the timers that were restored, by their owner.
---@type table<any, cairn.Timer[]>?
local restored

---@param id integer
---@return table<integer, cairn.Timer>
local function waiting_with(id)
  return id < LOCAL_IDS and shared_waiting or local_waiting
end

---@param value any
---@return boolean
local function is_timer(value)
  local metatable = type(value) == "table" and debug.getmetatable(value)
  return metatable == roots.timer_metatable or metatable == roots.local_timer_metatable
end

---@param timer cairn.Timer
local function cancel(timer)
  if not is_timer(timer) then
    return errors.raise("cancel is a method: call it with a colon, as in timer:cancel()")
  elseif timer.id then
    runtime.cancel_timer(timer.id)
    waiting_with(timer.id)[timer.id] = nil
  end
  timer.cancelled = true
end
roots.name(cancel, "timer:cancel")

for _, metatable in ipairs { roots.timer_metatable, roots.local_timer_metatable } do
  metatable.__metatable = "a timer"
  function metatable.__index(timer, key)
    if key == "pending" then
      return timer.id and runtime.timer_pending(timer.id) or false
    end
    return key == "cancel" and cancel or nil
  end
end

--- Takes an owner off the front of the arguments, if there is one.
---@param first any
---@param ... any
---@return cairn.Timer, any ...
local function new_timer(first, ...)
  local part_type = value_types.part_type(first)
  local entity = part_type and part_type.owner(first) or value_types.of(first) == "entity" and first
  local timer = {
    id = false,
    first_id = false,
    owner = entity and first,
    entity = entity,
    callback = false,
    thread = false,
    cancelled = false,
  }
  local is_local = shared.access == bridge.LOCAL_ACCESS or (entity and entity._index < 0)
  setmetatable(timer, is_local and roots.local_timer_metatable or roots.timer_metatable)
  if entity then
    return timer, ...
  end
  return timer, first, ...
end

--- Rounds a duration up to a whole number of ticks, and to at least one.
---@param what string
---@param amount any
---@param per_tick number
---@return integer
local function to_ticks(what, amount, per_tick)
  if type(amount) ~= "number" then
    errors.expected(what, "a number", amount)
  elseif not (amount >= 0 and amount / per_tick <= MAX_TICKS) then
    errors.raise("%s: the time must be finite and at least 0, got %s", what, tostring(amount))
  end
  return math.max(1, math.ceil(amount / per_tick - 1e-6))
end

---@param timer cairn.Timer
---@param ticks integer
---@param repeats boolean
---@param method string?
local function schedule(timer, ticks, repeats, method)
  local part_type = value_types.part_type(timer.owner)
  local id = runtime.start_timer(ticks, repeats, timer.entity or nil, part_type and part_type.id, method)
  timer.id, timer.first_id = id, timer.first_id or id
  if not method then
    waiting_with(id)[id] = timer
  end
end

---@param timer cairn.Timer
---@return boolean
local function has_its_owner(timer)
  local entity, part_type = timer.entity, value_types.part_type(timer.owner)
  if not entity then
    return true
  end
  return runtime.is_alive(entity._index, entity._generation) and (not part_type or part_type.of(entity) == timer.owner)
end

---@param timer cairn.Timer
---@return boolean
local function is_for_other_side(timer)
  return timer.entity and timer.entity._index < 0 and shared.access ~= bridge.LOCAL_ACCESS
end

--- The local entities that shared code has started a timer on, in a tick's first run.
---@type table<any, boolean>
local timed_locals = setmetatable({}, { __mode = "k" })

--- Starts a timer that shared code gives a local owner. No rewind ends it, so it must start only once.
---@param timer cairn.Timer
---@param begin fun(timer: cairn.Timer, ...: any)
---@param ... any
local function begin_once(timer, begin, ...)
  if shared.is_online ~= 0 then
    local arguments, count = { ... }, select("#", ...)
    local problem = bridge.heap.defer(function()
      if not timer.cancelled and has_its_owner(timer) then
        begin(timer, unpack(arguments, 1, count))
      end
    end)
    return problem and errors.raise("%s", problem)
  elseif shared.is_rerunning == 0 then
    timed_locals[timer.entity] = true
    begin(timer, ...)
  elseif not timed_locals[timer.entity] then
    -- The rewind has taken its owner away, and this run has made it anew.
    begin(timer, ...)
  end
end

--- Cancels the restored timer, if there is one, that a new one starts over again: one of the same owner that runs the
--- same code.
---@param timer cairn.Timer
---@param body function
local function replace_restored(timer, body)
  local alike = restored and restored[timer.owner] or {}
  for index, old in ipairs(alike) do
    if old ~= timer and bridge.heap.runs_same_code(old.thread or old.callback, timer.thread or body, body) then
      return cancel(table.remove(alike, index))
    end
  end
end

---@param what string
---@param repeats boolean
---@return fun(seconds: number, ...): table
local function make_timer_function(what, repeats)
  return function(seconds, ...)
    local ticks = to_ticks(what, seconds, timers.dt)
    local timer, action, extra = new_timer(...)
    local by_name = type(action) == "string" and value_types.part_type(timer.owner) ~= nil
    if not by_name and type(action) ~= "function" then
      errors.expected(what, "a function, or a part and the name of its method", action)
    elseif type(extra) ~= "nil" then
      errors.raise("%s passes no arguments on: give it a function that makes the call with them", what)
    end
    timer.callback = not by_name and action
    if is_for_other_side(timer) then
      if not repeats then
        runtime.note_timer(timer.entity)
      end
      begin_once(timer, schedule, ticks, repeats, by_name and action or nil)
    else
      schedule(timer, ticks, repeats, by_name and action or nil)
    end
    if restored and not by_name then
      replace_restored(timer, action)
    end
    return timer
  end
end

timers.after = make_timer_function("cairn.after", false)
timers.every = make_timer_function("cairn.every", true)

--- Sets the coroutine that may wait, and returns the previous one.
---@param thread thread?
---@return thread?
function timers.set_waitable_thread(thread)
  local before = waitable_thread
  waitable_thread = thread
  return before
end

---@param timer cairn.Timer
---@param ... any
local function resume(timer, ...)
  local thread = timer.thread --[[@as thread]]
  local access, outer_timer = shared.access, timers.running
  local outer = timers.set_waitable_thread(thread)
  timers.running = timer
  shared.set_access(shared, timer.entity and timer.entity._index < 0 and bridge.LOCAL_ACCESS or access)
  local entered, succeeded, yielded, ticks = pcall(coroutines.resume, thread, ...)
  shared.set_access(shared, access)
  timers.running = outer_timer
  timers.set_waitable_thread(outer)
  coroutines.unwrap(thread, entered, succeeded)
  if not succeeded then
    errors.throw(errors.make_report(yielded, thread))
  elseif coroutine.status(thread) == "suspended" and not timer.cancelled and has_its_owner(timer) then
    -- A bare coroutine.yield() waits for one tick.
    schedule(timer, rawequal(yielded, WAIT) and ticks or 1, false)
  end
end

---@param timer cairn.Timer
---@param body any
---@param ... any
---@return table
local function start(timer, body, ...)
  if type(body) ~= "function" then
    errors.expected("cairn.start", "a function", body)
  end
  timer.thread = coroutine.create(body)
  timer.number = debug.getmetatable(timer) == roots.timer_metatable and runtime.next_coroutine_number() or nil
  if is_for_other_side(timer) then
    runtime.note_timer(timer.entity)
    begin_once(timer, resume, timer.owner, ...)
  elseif timer.owner then
    resume(timer, timer.owner, ...)
  else
    resume(timer, ...)
  end
  if restored then
    replace_restored(timer, body)
  end
  return timer
end

---@param ... any
---@return table
function timers.start(...)
  return (start(new_timer(...)))
end

---@param what string
---@param amount any
---@param per_tick number
---@return integer
local function ticks_to_wait(what, amount, per_tick)
  local ticks = to_ticks(what, amount, per_tick)
  ---@diagnostic disable-next-line: deprecated
  if not waitable_thread or waitable_thread ~= coroutine.running() or not coroutine.isyieldable() then
    errors.raise("%s works only inside a function that was given to cairn.start, not in a callback or a handler", what)
  end
  return ticks
end

-- These two yield in a tail call, so that a saved coroutine holds no frame of the engine's.

---@param seconds number
function timers.wait(seconds, ...)
  return yield(WAIT, ticks_to_wait("cairn.wait", seconds, timers.dt))
end

---@param ticks integer?
function timers.wait_ticks(ticks, ...)
  return yield(WAIT, ticks_to_wait("cairn.wait_ticks", ticks == nil and 1 or ticks, 1))
end

---@param timer any
---@return boolean
local function can_go_on(timer)
  local is_waiting = type(timer.thread) == "thread" and coroutine.status(timer.thread) == "suspended"
  local has_owner = not timer.entity or value_types.of(timer.entity) == "entity"
  return has_owner and (is_waiting or type(timer.callback) == "function")
end

--- After a load: takes the save's timers in place of the shared ones, and ends those that have lost their function.
---@param loaded any[] Every timer's table in the save, those that wait first. They are untrusted.
---@param waiting_count integer
---@param count integer
function timers.adopt(loaded, waiting_count, count)
  for id in pairs(shared_waiting) do
    shared_waiting[id] = nil
  end
  for index = 1, count do
    local timer = loaded[index]
    local id = is_timer(timer) and timer.id
    if type(id) == "number" and id >= 1 and id < LOCAL_IDS and runtime.timer_pending(id) then
      shared_waiting[id] = shared_waiting[id] or index <= waiting_count and can_go_on(timer) and timer or nil
    elseif is_timer(timer) then
      -- This process may give that ID to another.
      timer.id = false
    end
  end
  for _, id in ipairs(runtime.function_timers()) do
    if not shared_waiting[id] then
      runtime.cancel_timer(id)
    end
  end
end

--- Until `end_on_load`, a timer that starts may replace one that is waiting now.
function timers.begin_on_load()
  local ids = {}
  for id in pairs(shared_waiting) do
    ids[#ids + 1] = id
  end
  table.sort(ids)
  restored = {}
  for _, id in ipairs(ids) do
    local timer = shared_waiting[id]
    restored[timer.owner or false] = restored[timer.owner or false] or {}
    table.insert(restored[timer.owner or false], timer)
  end
end

function timers.end_on_load()
  restored = nil
end

--- The timer that called `cairn.restore` goes on as it was. Call this before the restore, and its result after.
---@param timer cairn.Timer
---@return function
function timers.spare(timer)
  local fields, left = {}, timer.id and runtime.ticks_left(timer.id)
  for name, value in pairs(timer) do
    fields[name] = value
  end
  return function()
    for id, other in pairs(shared_waiting) do
      -- A snapshot that is loaded from its bytes has a copy, which has its first ID too.
      if other == timer or other.first_id == fields.first_id then
        runtime.cancel_timer(id)
        shared_waiting[id] = nil
      end
    end
    for name, value in pairs(fields) do
      timer[name] = value
    end
    if left and has_its_owner(timer) then
      local part_type = value_types.part_type(timer.owner)
      local id =
        runtime.start_timer(left.period, left.repeats, timer.entity or nil, part_type and part_type.id, nil, left.ticks)
      timer.id, shared_waiting[id] = id, timer
    end
  end
end

--- Called by the world when a timer fires or is dropped.
---@param id integer
---@param event integer A `Timers::Event`.
function timers.fire(id, event)
  local waiting = waiting_with(id)
  local timer = waiting[id]
  if event ~= FIRED then
    waiting[id] = nil
  end
  local callback = timer.callback
  errors.callback = callback or nil
  if event == DROPPED then
    return
  elseif callback then
    timers.running = timer
    callback(timer.owner or nil)
    timers.running = nil
  elseif
    coroutine.status(timer.thread --[[@as thread]]) == "suspended"
  then
    resume(timer)
  end
end

return timers
