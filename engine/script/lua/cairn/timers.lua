-- Timers, and coroutines that wait for them. The world counts the ticks; this file keeps what is to be called.

local coroutines = require("cairn.coroutines")
local errors = require("cairn.errors")
local kinds = require("cairn.kinds")
local native = require("cairn.native")

local runtime = native.runtime

--- What a timer ends with: nothing, an entity, or one part of an entity.
---@class cairn.Owner
---@field value any As the game gave it.
---@field entity any
---@field type_id integer?

---@class cairn.Waiter
---@field id integer? Of the world's timer, while there is one.
---@field owner cairn.Owner
---@field callback function?
---@field thread thread?
---@field cancelled boolean?

local timers = {}

--- Set when the runtime starts.
timers.dt = 1

local FIRED, DROPPED = 0, 2
local MOST_TICKS = 2 ^ 50

---@type table<integer, cairn.Waiter>
local waiting = {}

--- The coroutine that may wait now.
---@type thread?
local may_wait

--- The key of a handle's waiter. A game cannot name it.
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
  local part_type = kinds.part_type(first)
  if part_type then
    return { value = first, entity = part_type.owner(first), type_id = part_type.id }, ...
  elseif kinds.of(first) == "entity" then
    return { value = first, entity = first }, ...
  end
  return {}, first, ...
end

--- At least one tick, and otherwise the first that is no earlier than asked.
---@param what string
---@param amount any
---@param per_tick number
---@return integer
local function to_ticks(what, amount, per_tick)
  if type(amount) ~= "number" then
    errors.expected(what, "a number", amount)
  elseif not (amount >= 0 and amount / per_tick <= MOST_TICKS) then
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
local function timer_starter(what, repeats)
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

timers.after = timer_starter("cairn.after", false)
timers.every = timer_starter("cairn.every", true)

--- Says which coroutine may wait from now on, and gives the one that could until now.
---@param thread thread?
---@return thread?
function timers.let_wait(thread)
  local before = may_wait
  may_wait = thread
  return before
end

---@param waiter cairn.Waiter
---@param ... any
local function resume(waiter, ...)
  local thread = assert(waiter.thread)
  local outer = timers.let_wait(thread)
  local entered, succeeded, problem = pcall(coroutines.resume, thread, ...)
  timers.let_wait(outer)
  coroutines.unwrap(thread, entered, succeeded)
  if not succeeded then
    errors.throw(errors.explain(problem, thread))
  elseif coroutine.status(thread) == "suspended" and not waiter.cancelled then
    -- A bare coroutine.yield() waits for one tick.
    local ticks = type(problem) == "table" and rawget(problem, timers) or 1
    local owner = waiter.owner
    local part_type = kinds.part_type(owner.value)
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
  if not may_wait or may_wait ~= coroutine.running() or not coroutine.isyieldable() then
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

--- After a save has been loaded, which holds no function.
function timers.forget_dropped()
  for id, waiter in pairs(waiting) do
    if not runtime.timer_pending(id) then
      waiting[id], waiter.id = nil, nil
    end
  end
end

--- Called by the world.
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
