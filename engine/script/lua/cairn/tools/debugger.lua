-- What src/debug/line_tracer.cpp asks of Lua while the game is stopped. The answers have the shapes of the Debug Adapter
-- Protocol.

local timers = require("cairn.api.timers")
local errors = require("cairn.core.errors")
local modules = require("cairn.core.modules")
local native = require("cairn.core.native")
local value_types = require("cairn.core.value_types")
local roots = require("cairn.state.roots")
local coroutines = require("cairn.stdlib.coroutines")
local frames = require("cairn.tools.debug_frames")
local debug_values = require("cairn.tools.debug_values")
local watch = require("cairn.tools.debug_watch")
local traces = require("cairn.tools.traces")
local registry = require("cairn.world.registry")

--- What a `variablesReference` stands for.
---@class cairn.Node
---@field members fun(): cairn.Member[]
---@field frame integer
---@field expression string? Empty for a scope. Nil if none leads to it.

local debugger = { has_changed = watch.has_changed }

local MAX_MEMBERS = 10000
local PAGE = 100
local CATCHERS = { [pcall] = true, [xpcall] = true, [coroutines.resume] = true }

---@type table<string, function>
local tracer
--- These two last until the game goes on.
---@type cairn.Node[], cairn.Frame[]?
local nodes, stack = {}, nil
--- While the game is stopped at an error: the coroutine that died of it, and the line.
---@type thread?, integer?
local failed_thread, failed_line

---@return thread[] threads Innermost first.
local function active_threads()
  local threads = {}
  for _, thread in ipairs { tracer.threads() } do
    table.insert(threads, 1, thread)
  end
  return threads
end

---@return cairn.Frame[]
local function current_stack()
  if not stack then
    stack = failed_thread and frames.add(failed_thread, {}) or {}
    if stack[1] and stack[1].line < 0 then
      stack[1].line, stack[1].names = failed_line or 0, tracer.variables_at(stack[1].func, failed_line)
    end
    for _, thread in ipairs(active_threads()) do
      frames.add(thread, stack)
    end
  end
  return stack
end

---@return boolean
local function will_game_catch()
  for _, thread in ipairs(active_threads()) do
    local level, called = 0, nil
    local info = debug.getinfo(thread, level, "Sf")
    while info do
      if CATCHERS[called or false] and info.source:sub(1, 1) == "@" then
        return true
      end
      level, called = level + 1, info.func
      info = debug.getinfo(thread, level, "Sf")
    end
  end
  return false
end

---@param functions table<string, function>
function debugger.start(functions)
  tracer, frames.file_variable, frames.evaluate = functions, functions.file_variable, functions.evaluate
  function frames.running()
    return active_threads()[1]
  end
  traces.listen("debugger", function(event)
    tracer.on_recording(event == "start")
  end)
  function errors.on_error(report, thread)
    if not will_game_catch() then
      local outer_thread, outer_line = failed_thread, failed_line
      failed_thread, failed_line = thread, report.line
      tracer.on_error(report.summary or report.message)
      failed_thread, failed_line = outer_thread, outer_line
    end
  end
end

function debugger.stop()
  traces.listen("debugger", nil)
  errors.on_error = nil
end

--- Call it before the game goes on.
function debugger.release()
  nodes, stack = {}, nil
  frames.forget()
  -- The compiler gives up for good on a loop that has called a function with a breakpoint, so they are made again.
  for _, part_type in pairs(registry.by_id) do
    local lua_type = part_type --[[@as cairn.LuaPartType]]
    lua_type.loops = lua_type.loops and {}
  end
end

---@return { name: string, file: string, line: integer }[]
function debugger.stack()
  local list = {}
  for index, frame in ipairs(current_stack()) do
    list[index] = { name = frame.name, file = frame.file, line = frame.line }
  end
  return list
end

---@param members (fun(): cairn.Member[])?
---@param frame integer
---@param expression string?
---@return integer
local function add_node(members, frame, expression)
  nodes[#nodes + 1] = members and { members = members, frame = frame, expression = expression }
  return members and #nodes or 0
end

---@param member cairn.Member
---@param frame integer
---@param expression string?
---@return table
local function to_variable(member, frame, expression)
  local value = member.value
  local is_long_list = type(value) == "table" and #value > PAGE and next(value, #value) == nil
  return {
    name = member.name or debug_values.label(member.key),
    value = debug_values.text(value),
    type = value_types.of(value),
    evaluateName = expression,
    variablesReference = add_node(member.members or debug_values.members(value), frame, expression),
    indexedVariables = is_long_list and #value or nil,
  }
end

---@return cairn.Member[]
local function game_globals()
  local members = {}
  for _, member in ipairs(assert(debug_values.members(modules.globals()))()) do
    local is_engines = member.name or roots.names[member.value] or rawget(_G, member.key) ~= nil
    members[#members + 1] = not is_engines and not roots.variables["library " .. tostring(member.key)] and member or nil
  end
  return members
end

---@return cairn.Member[]
local function waiting_coroutines()
  local members = {}
  for _, id in ipairs(debug_values.sorted_keys(roots.timers)) do
    local timer = roots.timers[id]
    local name = ("%d%s"):format(timer.first_id, timer.owner and ", of " .. tostring(timer.owner) or "")
    members[#members + 1] = timer.thread and { name = name, value = timer.thread } or nil
  end
  return members
end

---@param number integer
---@param list_entities fun(): any[]
---@return table[]
local function scopes_of(number, list_entities)
  local frame, scopes = current_stack()[number], {}
  local function add(name, expression, members)
    scopes[#scopes + 1] = { name = name, variablesReference = add_node(members, number, expression), expensive = false }
  end
  if frame then
    add("Locals", "", function()
      return debug_values.of_slots(frames.locals(frame), true)
    end)
    scopes[1].presentationHint = "locals"
    add("Upvalues", "", function()
      return debug_values.of_slots(frames.upvalues(frame.func), true)
    end)
  end
  add("Globals", "", game_globals)
  add("Entities", "_entities", list_entities)
  scopes[#scopes].expensive = true
  add("Waiting coroutines", nil, waiting_coroutines)
  return scopes
end

---@param number integer Of a frame, from 1. Any other stands for none.
---@return table[]
function debugger.scopes(number)
  return scopes_of(number, function()
    local members = {}
    for _, entity in ipairs(native.runtime.entities()) do
      members[#members + 1] = not entity.parent and { key = entity.id, value = entity } or nil
    end
    return members
  end)
end

frames.extra_names._entities = setmetatable({}, {
  __index = function(_, id)
    for _, entity in ipairs(native.runtime.entities()) do
      if entity.id == id then
        return entity
      end
    end
  end,
})

---@param reference integer
---@return cairn.Node
local function node_of(reference)
  return nodes[reference] or error("that variable is from before the game last went on", 0)
end

---@param reference integer
---@param start integer
---@param count integer Zero for all.
---@param filter "indexed"|"named"|""
---@return table[]
function debugger.variables(reference, start, count, filter)
  local node, variables, members = node_of(reference), {}, {}
  for _, member in ipairs(node.members()) do
    members[#members + 1] = (filter == "" or (filter == "indexed") == (type(member.key) == "number")) and member or nil
  end
  for index = start + 1, math.min(#members, start + (count > 0 and count or MAX_MEMBERS)) do
    local member = members[index]
    local expression = not member.name and debug_values.expression(node.expression, member.key) or nil
    variables[#variables + 1] = to_variable(member, node.frame, expression)
  end
  if count == 0 and #members > start + MAX_MEMBERS then
    local rest = ("%d more"):format(#members - start - MAX_MEMBERS)
    variables[#variables + 1] = { name = "...", value = rest, variablesReference = 0 }
  end
  return variables
end

--- The frame and the expression that lead to a variable.
---@param reference integer
---@param name string
---@return { frame: integer, expression: string }
function debugger.locate(reference, name)
  local node = node_of(reference)
  for _, member in ipairs(node.members()) do
    if not member.name and debug_values.label(member.key) == name then
      local expression = debug_values.expression(node.expression, member.key)
      return expression and { frame = node.frame, expression = expression } or error("no expression leads to it", 0)
    end
  end
  error(("no expression leads to '%s'"):format(name), 0)
end

---@param code string
---@return boolean
function debugger.is_expression(code)
  return load("return " .. code) ~= nil
end

---@param number integer
---@param code string
---@return table
function debugger.evaluate(number, code)
  local results = { n = 0 }
  local function collect(...)
    results = { n = select("#", ...), ... }
  end
  collect(frames.run(current_stack()[number], code, true))
  local is_path = code:gsub("%b[]", ""):find("^[%w_.]+$")
  local variable = to_variable({ name = "", value = results[1] }, number, is_path and code or "(" .. code .. ")")
  for index = 2, results.n do
    variable.value = variable.value .. ", " .. debug_values.text(results[index])
  end
  return {
    result = results.n > 0 and variable.value or "",
    type = variable.type,
    variablesReference = variable.variablesReference,
    indexedVariables = variable.indexedVariables,
  }
end

---@param code string
---@return any
local function evaluate_here(code)
  return (frames.run(frames.add(frames.running(), {}, 1)[1], code))
end

--- A breakpoint's condition.
---@param code string
---@return boolean
function debugger.holds(code)
  return evaluate_here(code) and true or false
end

--- A log point's message, with the value of each `{expression}` in its place.
---@param message string
---@return string
function debugger.interpolate(message)
  return (
    message:gsub("%b{}", function(braced)
      local is_read, value = pcall(evaluate_here, braced:sub(2, -2))
      if not is_read then
        return "<" .. errors.make_report(value).message .. ">"
      end
      return type(value) == "string" and value or debug_values.text(value)
    end)
  )
end

--- Of the running coroutine, if it is one that can wait: its number, and how many of the game's functions are under way
--- in it.
---@return number[]?
function debugger.coroutine_place()
  local timer = timers.running
  return timer and timer.thread == frames.running() and timer.number and { timer.number, #frames.add(timer.thread, {}) }
    or nil
end

---@param number integer
---@param expression string
function debugger.watch(number, expression)
  watch.start(current_stack()[number], expression)
end

return debugger
