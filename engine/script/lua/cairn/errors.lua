-- Turns any Lua error into a report that names the game's file and line, never the runtime's.

local bridge = require("cairn.bridge")
local kinds = require("cairn.kinds")

---@class cairn.Report
---@field message string
---@field file string?
---@field line integer?
---@field entity string?
---@field part string?
---@field field string?
---@field traceback string?
---@field summary string? The message with all that C++ knew about it.

local errors = {}

--- Names for tracebacks, such as "Spinner:update", which Lua itself cannot know for a callback.
---@type table<function, string>
errors.function_names = setmetatable({}, { __mode = "k" })

--- The game's function that the engine last called.
---@type function?
errors.callback = nil

local MOST_FRAMES = 16
local MOST_LEVELS = 200

-- Errors travel as strings, as a game's pcall expects. This is the report behind the last one.
---@type string?, cairn.Report
local thrown_text, thrown_report

---@param info debuginfo
---@return string
local function frame_name(info)
  local name = errors.function_names[info.func]
  if name then
    return name
  elseif info.what == "main" then
    return "the file's top level"
  elseif info.name and info.namewhat ~= "metamethod" and info.name ~= "callback" then
    return info.name
  end
  return "the function at line " .. info.linedefined
end

--- Fills in the place and the traceback from the game's frames on a stack, unless the report has them.
---@param report cairn.Report
---@param thread thread?
---@return cairn.Report
local function locate(report, thread)
  bridge.end_trace()
  local lines = {}
  for level = 0, MOST_LEVELS do
    local info = thread and debug.getinfo(thread, level, "Slnf") or not thread and debug.getinfo(level, "Slnf")
    if not info then
      break
    end
    if info.source:sub(1, 1) == "@" then
      if #lines == MOST_FRAMES then
        lines[#lines + 1] = "  ..."
        break
      end
      local file = info.source:sub(2)
      if not report.file or report.file == "" then
        report.file, report.line = file, info.currentline
      end
      -- A coroutine that has died no longer knows the line that it died on.
      local line = info.currentline > 0 and info.currentline or report.line
      lines[#lines + 1] = "  " .. file .. ":" .. line .. ": in " .. frame_name(info)
    end
  end
  -- A callback that ends in `return f(...)` has left the stack by the time that f fails, and an overflow may unwind it.
  local callback = #lines == 0 and errors.callback and debug.getinfo(errors.callback, "Sf")
  if callback and callback.source:sub(1, 1) == "@" and (report.file or "") == "" then
    report.file, report.line = callback.source:sub(2), callback.linedefined
    if callback.what ~= "main" then
      local how = report.message == "stack overflow" and ", or what it called" or ", at a return"
      lines[1] = "  " .. report.file .. ":" .. report.line .. ": in " .. frame_name(callback) .. how
    end
  end
  if #lines > 0 and (report.traceback or "") == "" then
    report.traceback = "traceback:\n" .. table.concat(lines, "\n")
  end
  return report
end

--- The game's file and line that led here, as "main.lua:3".
---@return string
function errors.place()
  local report = locate { message = "" }
  return report.file and report.file .. ":" .. report.line or "a script"
end

--- Raises a report as an error.
---@param report cairn.Report|string
function errors.throw(report)
  if type(report) == "string" then
    report = errors.explain(report)
  end
  local summary_has_place = report.summary and report.file ~= ""
  locate(report)
  local place = ""
  if not summary_has_place and report.file and report.file ~= "" then
    place = report.file .. ":" .. report.line .. ": "
  end
  thrown_text, thrown_report = place .. (report.summary or report.message), report
  error(thrown_text, 0)
end

--- Raises an error at the game's line that led here.
---@param pattern string
---@param ... any
function errors.raise(pattern, ...)
  errors.throw { message = pattern:format(...) }
end

--- Raises "what: expected a vec3, got nil".
---@param what string
---@param wanted string
---@param value any
function errors.expected(what, wanted, value)
  errors.raise("%s: expected %s, got %s", what, wanted, kinds.describe(value))
end

--- The report for an error value. It must be called while the stack that raised it still stands.
---@param problem any
---@param thread thread?
---@return cairn.Report
function errors.explain(problem, thread)
  if rawequal(problem, thrown_text) and thrown_text then
    return thrown_report
  end
  local text = problem
  if type(problem) ~= "string" then
    local metatable = type(problem) == "table" and getmetatable(problem)
    local printable = type(problem) == "number" or (type(metatable) == "table" and metatable.__tostring)
    text = printable and tostring(problem) or "error raised with " .. kinds.describe(problem)
  end
  local file, line, message = text:match("^([^\n]-):(%d+): (.*)$")
  ---@type cairn.Report
  local report = { message = text }
  if file and (file:find("%.lua$") or file:find("^cairn/")) then
    report.message = message
    -- Lua shortens long names to "...", and the runtime's lines mean nothing to a game: the stack says better.
    if file:find("%.lua$") and not file:find("^%.%.%.") then
      report.file, report.line = file, tonumber(line) --[[@as integer]]
    end
  end
  report.message = report.message:gsub("'struct (%d+)'", kinds.describe_ctype)
  if report.message == "attempt to write to constant location" then
    report.message = "a vec3, quat or mat4 cannot be changed: make a new one, as in `v = vec3(1, v.y, v.z)`"
  end
  return locate(report, thread)
end

--- The handler for xpcall. A stack that has overflowed leaves it little room, so it then works from a new one. With less
--- room still, LuaJIT does not call it, and xpcall gives the bare text.
---@param problem any
---@return cairn.Report|string
function errors.report(problem)
  if type(problem) == "string" and problem ~= thrown_text and problem:find("stack overflow", 1, true) then
    local overflowed = coroutine.running() or bridge.main_thread
    return (select(2, coroutine.resume(coroutine.create(errors.explain), problem, overflowed)))
  end
  return errors.explain(problem)
end

return errors
