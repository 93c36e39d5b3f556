-- Messages between parts. They stay in Lua, so arguments arrive as they were sent, tables and functions included.

local timers = require("cairn.api.timers")
local bridge = require("cairn.core.bridge")
local errors = require("cairn.core.errors")
local native = require("cairn.core.native")
local registry = require("cairn.world.registry")

local shared = bridge.shared

local messages = {}

---@param message any
---@return string
local function handler_name(message)
  if type(message) ~= "string" then
    errors.expected("a message's name", "a string", message)
  elseif shared.in_frame ~= 0 then
    errors.raise("messages cannot be sent in frame_update, which may change only what is shown")
  end
  bridge.end_trace()
  return "on_" .. message
end

--- The messages that have been reported as unhandled, so that one which is sent on every tick is reported only once.
---@type table<string, boolean>
local unhandled = {}

--- The part types that handle a message. If there are none, that is reported once.
---@param message string
---@param handler string
---@return cairn.PartType[]
local function listeners_of(message, handler)
  local listeners = registry.listeners(handler)
  if #listeners == 0 and not unhandled[message] then
    unhandled[message] = true
    native.runtime.warn_unhandled(message, errors.location())
  end
  return listeners
end

--- Raises a handler's error, attributed to the part that received the message instead of the sender.
---@param part_type cairn.PartType
---@param entity any
---@param succeeded boolean
---@param report any
local function check_delivery(part_type, entity, succeeded, report)
  if not succeeded then
    report = type(report) == "string" and errors.make_report(report) or report
    if (report.entity or "") == "" then
      report.entity, report.part = tostring(entity):sub(#"entity " + 1), part_type.name
    end
    errors.throw(report)
  end
end

---@param part_type cairn.PartType
---@param entity any
---@param handler string
---@param ... any
---@return integer delivered
local function deliver(part_type, entity, handler, ...)
  local is_local, access = entity._index < 0, shared.access
  if not is_local and access == bridge.LOCAL_ACCESS then
    return 0
  elseif is_local and access ~= bridge.LOCAL_ACCESS and shared.is_online ~= 0 then
    local arguments, count = { ... }, select("#", ...)
    local problem = bridge.heap.defer(function()
      deliver(part_type, entity, handler, unpack(arguments, 1, count))
    end)
    return problem and errors.raise("%s", problem) or 0
  elseif is_local and access ~= bridge.LOCAL_ACCESS and shared.is_rerunning ~= 0 then
    -- It has had the messages of this tick.
    return 0
  end
  local part = native.runtime.is_alive(entity._index, entity._generation) and part_type.of(entity)
  local callback = part_type.class[handler]
  if not part or not callback or part_type.shut_down[entity._index] then
    return 0
  end
  -- A handler must not wait, because that would suspend its sender's coroutine.
  local sender = timers.set_waitable_thread(nil)
  shared.set_access(shared, is_local and bridge.LOCAL_ACCESS or access)
  local succeeded, report = xpcall(callback, errors.handler, part, ...)
  shared.set_access(shared, access)
  timers.set_waitable_thread(sender)
  check_delivery(part_type, entity, succeeded, report)
  -- Which local parts there are differs from machine to machine.
  return is_local and access == bridge.SHARED_ACCESS and 0 or 1
end

--- Calls `on_<message>` on each of the entity's parts that has it.
---@param entity any
---@param message string
---@param ... any
---@return integer receivers
function messages.send(entity, message, ...)
  local handler, receivers = handler_name(message), 0
  if shared.access == bridge.LOCAL_ACCESS then
    native.runtime.check_access(entity._index, true)
  end
  for _, part_type in ipairs(listeners_of(message, handler)) do
    receivers = receivers + deliver(part_type, entity, handler, ...)
  end
  return receivers
end

--- Calls `on_<message>` on every part in the world that has it, in update order. Local code reaches only local parts.
---@param message string
---@param ... any
---@return integer receivers
function messages.broadcast(message, ...)
  local handler, receivers = handler_name(message), 0
  for _, part_type in ipairs(listeners_of(message, handler)) do
    for _, entity in ipairs(native.runtime.part_owners(part_type.id)) do
      receivers = receivers + deliver(part_type, entity, handler, ...)
    end
  end
  return receivers
end

return messages
