-- The game's stack frames, and code that is run as if it stood in one.

local random = require("cairn.api.random_streams")
local errors = require("cairn.core.errors")
local modules = require("cairn.core.modules")

--- A frame is known by its height, since levels count from the top, where the debugger's own frames come and go.
---@class cairn.Frame
---@field thread thread
---@field height integer
---@field func function
---@field name string
---@field file string
---@field line integer
---@field names table<integer, string>? Its variables by slot, where LuaJIT no longer knows them.

---@class cairn.Slot
---@field name string
---@field value any
---@field index integer
---@field func function? For an upvalue, a function that has it.

local frames = {}

--- The coroutine that runs now, which Lua 5.1 does not give for the main one.
---@type fun(): thread
frames.running = nil

---@param thread thread
---@return integer count As the caller sees them.
local function count_levels(thread)
  local count = 0
  while debug.getinfo(thread, count, "") do
    count = count + 1
  end
  return thread == frames.running() and count - 1 or count
end

--- Appends a thread's frames, innermost first.
---@param thread thread
---@param list cairn.Frame[]
---@param limit integer?
---@return cairn.Frame[]
function frames.add(thread, list, limit)
  local count = count_levels(thread)
  for level = 0, count - 1 do
    local info = debug.getinfo(thread, level, "Slnf")
    local file = info.source:match("^@(.*%.lua)$")
    if file and #list ~= limit then
      list[#list + 1] = {
        thread = thread,
        height = count - level,
        func = info.func,
        name = errors.frame_name(info),
        file = file,
        line = info.currentline,
      }
    end
  end
  return list
end

---@param frame cairn.Frame?
---@return { n: integer, [integer]: any }
local function varargs_of(frame)
  local values = { n = 0 }
  while frame do
    local name, value = debug.getlocal(frame.thread, count_levels(frame.thread) - frame.height, -values.n - 1)
    if not name then
      break
    end
    values[values.n + 1], values.n = value, values.n + 1
  end
  return values
end

--- Of two variables with one name, it has the later.
---@param frame cairn.Frame
---@return cairn.Slot[]
function frames.locals(frame)
  local level, slots, places = count_levels(frame.thread) - frame.height, {}, {}
  for index = 1, math.huge do
    local name, value = debug.getlocal(frame.thread, level, index)
    if not name then
      break
    end
    name = frame.names and frame.names[index] or name
    if name:sub(1, 1) ~= "(" then
      places[name] = places[name] or #slots + 1
      slots[places[name]] = { name = name, value = value, index = index }
    end
  end
  local varargs = varargs_of(frame)
  for index = 1, varargs.n do
    slots[#slots + 1] = { name = ("select(%d, ...)"):format(index), value = varargs[index], index = -index }
  end
  return slots
end

---@param func function
---@return cairn.Slot[]
function frames.upvalues(func)
  local slots = {}
  for index = 1, debug.getinfo(func, "u").nups do
    local name, value = debug.getupvalue(func, index)
    slots[index] = { name = name, value = value, index = index, func = func }
  end
  return slots
end

--- A function that has a variable of the same file's top level, and the number of that upvalue.
---@type fun(func: function, name: string): function?, integer?
frames.file_variable = nil

--- By function and name, since finding one reads the whole heap.
---@type table<function, table<string, { func: function?, index: integer? }>>
local holders = setmetatable({}, { __mode = "k" })

---@param func function
---@param name string
---@return cairn.Slot?
local function find_in_file(func, name)
  holders[func] = holders[func] or {}
  if not holders[func][name] then
    local holder, index = frames.file_variable(func, name)
    holders[func][name] = { func = holder, index = index }
  end
  local found = holders[func][name]
  return found.func and frames.upvalues(found.func)[found.index]
end

---@param frame cairn.Frame?
---@param name any
---@return cairn.Slot? slot
---@return boolean is_local
function frames.find(frame, name)
  for kind, slots in ipairs(frame and { frames.locals(frame), frames.upvalues(frame.func) } or {}) do
    for _, slot in ipairs(slots) do
      if slot.name == name then
        return slot, kind == 1
      end
    end
  end
  return frame and type(name) == "string" and find_in_file(frame.func, name) or nil, false
end

function frames.forget()
  holders = setmetatable({}, { __mode = "k" })
end

--- Names that only the debugger's code sees.
---@type table<string, any>
frames.extra_names = {}

---@param frame cairn.Frame?
---@return table
local function environment_of(frame)
  local metatable = {}
  function metatable.__index(_, name)
    local slot = frames.find(frame, name)
    if slot then
      return slot.value
    end
    return frames.extra_names[name] or modules.globals()[name]
  end
  function metatable.__newindex(_, name, value)
    local slot, is_local = frames.find(frame, name)
    if not frame or not slot then
      modules.globals()[name] = value
    elseif is_local then
      debug.setlocal(frame.thread, count_levels(frame.thread) - frame.height, slot.index, value)
    else
      debug.setupvalue(slot.func, slot.index, value)
    end
  end
  return setmetatable({}, metatable)
end

--- Like `pcall`, with a time limit. In a look, it also undoes what the chunk has changed through these or its own code.
---@type fun(writers: function[], chunk: function, ...): boolean, ...
frames.evaluate = nil

---@param is_done boolean
---@return ...
local function unwrap(is_done, ...)
  if not is_done then
    error(..., 0)
  end
  return ...
end

--- It runs as an expression if it is one.
---@param frame cairn.Frame?
---@param code string
---@param may_be_statement boolean?
---@return ...
function frames.run(frame, code, may_be_statement)
  local environment = environment_of(frame)
  local chunk, problem = load("return " .. code, "=cairn/debugger", "t", environment)
  if not chunk and may_be_statement then
    chunk, problem = load(code, "=cairn/debugger", "t", environment)
  elseif not chunk and load(code) then
    problem = "this is not an expression"
  end
  local globals, varargs = modules.globals(), varargs_of(frame)
  local writers = { globals.rawset, globals.setmetatable, random(0).next }
  for name, func in next, globals.table do
    writers[#writers + 1] = name ~= "concat" and func or nil
  end
  return unwrap(frames.evaluate(writers, chunk or error(problem, 0), unpack(varargs, 1, varargs.n)))
end

return frames
