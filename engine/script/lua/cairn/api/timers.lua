-- Timers, and coroutines that wait for them. The world counts the ticks, and this file stores the callbacks.

local errors = require("cairn.core.errors")
local native = require("cairn.core.native")
local value_types = require("cairn.core.value_types")
local coroutines = require("cairn.stdlib.coroutines")

local runtime = native.runtime

--- The owner whose removal cancels a timer: nothing, an entity, or one part of an entity.
---@class cairn.Owner
---@field value any The entity or part that the game passed.
---@field entity any
---@field type_id integer?

---@class cairn.Waiter
---@field id integer? The ID of the world's timer, while there is one.
---@field owner cairn.Owner
---@field callback function?
---@field thread thread?
---@field cancelled boolean?

local timers = {}

--- Set when the runtime starts.
timers.dt = 1

local FIRED, DROPPED = 0, 2
local MAX_TICKS = 2 ^ 50

---@type table<integer, cairn.Waiter>
local waiting = {}

--- The coroutine that may wait now.
---@type thread?
local waitable_thread

--- The key under which a handle stores its waiter. It is a table, so that a game cannot name it.
local WAITER = {}

---@param handle any
local function cancel(handle)
  local waiter = type(handle) == "table" and rawget(handle, WAITER)
  if not waiter then
    return errors.raise("cancel is a method: call it with a colon, as in timer:cancel()")
  elseif waiter.id then
    runtime.cancel_timer(waiter.id)
    waiting[waiter.id] = nil
  end
  waiter.cancelled = true
end

local timer_metatable = {}

function timer_metatable.__index(handle, key)
  if key == "pending" then
    local id = handle[WAITER].id
    return id ~= nil and runtime.timer_pending(id)
  end
  return key == "cancel" and cancel or nil
end

---@param waiter cairn.Waiter
---@return table
local function handle_for(waiter)
  return (setmetatable({ [WAITER] = waiter }, timer_metatable))
end

--- Takes an owner off the front of the arguments, if there is one.
---@param first any
---@param ... any
---@return cairn.Owner, any ...
local function take_owner(first, ...)
  local part_type = value_types.part_type(first)
  if part_type then
    return { value = first, entity = part_type.owner(first), type_id = part_type.id }, ...
  elseif value_types.of(first) == "entity" then
    return { value = first, entity = first }, ...
  end
  return {}, first, ...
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

---@param waiter cairn.Waiter
---@param ticks integer
---@param repeats boolean
---@param method string?
local function schedule(waiter, ticks, repeats, method)
  waiter.id = runtime.start_timer(ticks, repeats, waiter.owner.entity, waiter.owner.type_id, method)
  if not method then
    waiting[waiter.id] = waiter
  end
end

---@param what string
---@param repeats boolean
---@return fun(seconds: number, ...): table
local function make_timer_function(what, repeats)
  return function(seconds, ...)
    local ticks = to_ticks(what, seconds, timers.dt)
    local owner, action = take_owner(...)
    local by_name = type(action) == "string" and owner.type_id ~= nil
    if not by_name and type(action) ~= "function" then
      errors.expected(what, "a function, or a part and the name of its method", action)
    end
    ---@type cairn.Waiter
    local waiter = { owner = owner, callback = not by_name and action or nil }
    schedule(waiter, ticks, repeats, by_name and action or nil)
    return handle_for(waiter)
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

---@param waiter cairn.Waiter
---@param ... any
local function resume(waiter, ...)
  local thread = assert(waiter.thread)
  local outer = timers.set_waitable_thread(thread)
  local entered, succeeded, problem = pcall(coroutines.resume, thread, ...)
  timers.set_waitable_thread(outer)
  coroutines.unwrap(thread, entered, succeeded)
  if not succeeded then
    errors.throw(errors.make_report(problem, thread))
  elseif coroutine.status(thread) == "suspended" and not waiter.cancelled then
    -- A bare coroutine.yield() waits for one tick.
    local ticks = type(problem) == "table" and rawget(problem, timers) or 1
    local owner = waiter.owner
    local part_type = value_types.part_type(owner.value)
    if not owner.entity or (owner.entity.alive and (not part_type or part_type.of(owner.entity) == owner.value)) then
      schedule(waiter, ticks, false)
    end
  end
end

---@param owner cairn.Owner
---@param body any
---@param ... any
---@return table
local function start(owner, body, ...)
  if type(body) ~= "function" then
    errors.expected("cairn.start", "a function", body)
  end
  local thread = coroutine.create(body)
  ---@type cairn.Waiter
  local waiter = { owner = owner, thread = thread }
  if owner.value then
    resume(waiter, owner.value, ...)
  else
    resume(waiter, ...)
  end
  return handle_for(waiter)
end

---@param ... any
---@return table
function timers.start(...)
  return (start(take_owner(...)))
end

---@param what string
---@param amount any
---@param per_tick number
local function wait(what, amount, per_tick)
  local ticks = to_ticks(what, amount, per_tick)
  ---@diagnostic disable-next-line: deprecated
  if not waitable_thread or waitable_thread ~= coroutine.running() or not coroutine.isyieldable() then
    errors.raise("%s works only inside a function that was given to cairn.start, not in a callback or a handler", what)
  end
  coroutine.yield { [timers] = ticks }
end

---@param seconds number
function timers.wait(seconds)
  wait("cairn.wait", seconds, timers.dt)
end

---@param ticks integer?
function timers.wait_ticks(ticks)
  wait("cairn.wait_ticks", ticks == nil and 1 or ticks, 1)
end

--- Removes the waiters whose timers were dropped by loading a save, which cannot hold functions.
function timers.remove_dropped()
  for id, waiter in pairs(waiting) do
    if not runtime.timer_pending(id) then
      waiting[id], waiter.id = nil, nil
    end
  end
end

--- Called by the world when a timer fires or is dropped.
---@param id integer
---@param event integer A `Timers::Event`.
function timers.fire(id, event)
  local waiter = waiting[id]
  if event ~= FIRED then
    waiting[id] = nil
  end
  local callback = waiter.callback
  errors.callback = callback
  if event == DROPPED then
    return
  elseif callback then
    callback(waiter.owner.value)
  else
    resume(waiter)
  end
end

return timers
