-- Live reload: runs changed files again in a world that goes on.
--
-- What a file's top level does to the world is matched with what it did last time: a part is declared anew with its
-- values kept, a timer takes the old one's place, and a spawn changes the old entity (see src/reruns.hpp). A run that
-- fails is taken back, so the last good version goes on.

local entity = require("cairn.entity")
local errors = require("cairn.errors")
local lua_parts = require("cairn.lua_parts")
local modules = require("cairn.modules")
local native = require("cairn.native")

local runtime = native.runtime

---@class cairn.Run
---@field file string
---@field last cairn.Run? The file's last good one.
---@field timers table<string, table[]> By `identity_of`, in order.
---@field new_timers table[]
---@field parts table<string, boolean> Those that it has declared.
---@field undo function[]

local live = {}

--- The run whose top level is running. Nil inside an `init` or a coroutine that it started.
---@type cairn.Run?
local current
---@type table<string, cairn.Run>
local runs = {}
---@type table<string, { file: string, type: cairn.LuaPartType }>
local declared = {}
--- The files that this reload is about, from any of which a part may have moved.
---@type table<string, boolean>
local changed = {}
---@type table<string, cairn.Report>
local failures = {}

---@param run cairn.Run?
---@param succeeded boolean
---@param ... any
---@return any ...
local function come_back(run, succeeded, ...)
  current = run
  if not succeeded then
    error((...), 0)
  end
  return ...
end

--- Calls what may run the game's other code, whose doings are not the top level's.
---@param action function
---@param ... any
---@return any ...
local function apart(action, ...)
  local run = current
  current = nil
  return come_back(run, pcall(action, ...))
end

---@param run cairn.Run
---@param succeeded boolean
---@return boolean ended False if a part that the run removed has failed in its `shutdown`.
---@return any problem
local function settle(run, succeeded)
  -- First, while the fields that the run has set are still declared.
  local ended, problem = pcall(apart, runtime.end_run, succeeded)
  if succeeded then
    for _, timers in pairs(run.last and run.last.timers or {}) do
      for _, timer in ipairs(timers) do
        timer:cancel()
      end
    end
    runs[run.file], run.last, run.undo = run, nil, {}
  else
    for _, timer in ipairs(run.new_timers) do
      timer:cancel()
    end
    for index = #run.undo, 1, -1 do
      run.undo[index]()
    end
  end
  return ended, problem
end

---@param file string
---@param execute fun(): boolean, any
---@return boolean, any
local function record(file, execute)
  local outer = current
  ---@type cairn.Run
  local run = { file = file, last = runs[file], timers = {}, new_timers = {}, parts = {}, undo = {} }
  current = run
  runtime.begin_run(file)
  local succeeded, result = execute()
  local ended, problem = settle(run, succeeded)
  current = outer
  failures[file] = not ended and errors.explain(problem) or nil
  return succeeded, result
end

---@param name any
---@param fields table?
---@param options table?
---@return table
local function declare(name, fields, options)
  local run, known = current, declared[name]
  if run and known and not run.parts[name] and (known.file == run.file or changed[known.file]) then
    run.undo[#run.undo + 1] = lua_parts.redeclare(known.type, fields, options, known.file)
  else
    known = { type = lua_parts.declare(name, fields, options, false) }
  end
  if run then
    run.parts[name], declared[name] = true, { file = run.file, type = known.type }
  end
  return known.type.class
end

--- The same for timers that run the same code, wherever in the file they stand.
---@param name string
---@param ... any
---@return string
local function identity_of(name, ...)
  for index = 1, select("#", ...) do
    local argument = select(index, ...)
    if type(argument) == "function" then
      name = name .. select(2, pcall(string.dump, argument, true))
    elseif type(argument) == "string" then
      name = name .. argument
    end
  end
  return name
end

--- A timer or a coroutine that is over is not started again, unless its code has changed.
---@param name string
---@param start function
---@return function
local function replacing(name, start)
  return function(...)
    local run = current
    if not run then
      return (start(...))
    end
    local identity = identity_of(name, ...)
    local timers = run.timers[identity] or {}
    local timer = run.last and run.last.timers[identity] and run.last.timers[identity][#timers + 1]
    if not timer or timer.pending then
      timer = apart(start, ...)
      run.new_timers[#run.new_timers + 1] = timer
    end
    run.timers[identity], timers[#timers + 1] = timers, timer
    return timer
  end
end

--- Puts itself between the game and the functions above.
---@param cairn table
function live.start(cairn)
  modules.record = record
  rawset(cairn, "part", declare)
  for _, name in ipairs { "after", "every", "start" } do
    rawset(cairn, name, replacing(name, cairn[name]))
  end

  local spawn, clone, add_part = cairn.spawn, entity.methods.clone, entity.methods.add_part
  rawset(cairn, "spawn", function(description)
    if current then
      return (apart(runtime.spawn_in_run, description))
    end
    return (spawn(description))
  end)

  rawset(entity.methods, "clone", function(self)
    if current and cairn.type(self) == "entity" then
      return (apart(runtime.clone_in_run, self))
    end
    return (clone(self))
  end)

  rawset(entity.methods, "add_part", function(self, name, fields)
    if not current then
      return (add_part(self, name, fields))
    end
    return current.last and self[name] or apart(add_part, self, name, fields)
  end)
end

--- Runs again the files that have changed or failed, those that depend on them, and new ones in `parts/`.
---@param files string[]
---@return cairn.Report[] problems Why each file that is not running as it is written failed.
function live.reload(files)
  for _, file in ipairs(files) do
    changed[file] = true
  end
  for file in pairs(failures) do
    changed[file] = true
  end
  failures = {}
  modules.reload(changed, function(file, report)
    failures[file] = type(report) == "string" and errors.explain(report) or report --[[@as cairn.Report]]
  end)
  changed = {}
  -- Traces have the old functions and layouts built in.
  jit.flush()

  local problems = {}
  for _, file in ipairs(runtime.script_files()) do
    problems[#problems + 1] = failures[file]
  end
  return problems
end

return live
