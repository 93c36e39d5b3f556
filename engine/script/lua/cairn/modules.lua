-- Runs the game's files, each once unless it is reloaded, for `require` and for the engine alike.

local errors = require("cairn.errors")
local native = require("cairn.native")

local runtime = native.runtime

local modules = {}

--- Set for live reload. It is given each run of a file, as a function that gives what `xpcall` does.
---@type (fun(file: string, execute: fun(): boolean, any): boolean, any)?
modules.record = nil

---@type table
local globals
--- From each name that `require` takes to its file.
---@type table<string, string>
local files = {}
---@type table<string, any>
local results = {}
---@type table<string, boolean>
local running = {}
--- The innermost of those.
---@type string?
local loading
--- The files that have run, each after those that it required.
---@type string[]
local order = {}
--- For each file, those that required it as they loaded.
---@type table<string, table<string, boolean>>
local users = {}
--- During a reload: the files that must still run again, and who is told of one that fails.
---@type table<string, boolean>, fun(file: string, report: cairn.Report|string)
local stale, on_failure = {}, nil

---@param file string
---@return string
local function name_of(file)
  return (file:gsub("%.lua$", ""):gsub("/", "."))
end

---@param file string
---@param source string?
---@return function
function modules.compile(file, source)
  local chunk, problem = load(source or runtime.read_script(file), "@" .. file, "t", globals)
  if not chunk then
    ---@cast problem string
    local line, message = problem:match(":(%d+): (.*)$")
    errors.throw {
      file = file,
      line = tonumber(line) or 1 --[[@as integer]],
      message = message or "this is compiled Lua, and only source is loaded",
    }
  end
  return assert(chunk)
end

---@param file string
---@param name string?
local function run_top_level(file, name)
  local callback = modules.compile(file)
  local function execute()
    errors.callback = callback
    return xpcall(callback, errors.report, name or name_of(file))
  end
  local outer = loading
  running[file], loading = true, file
  local succeeded, result
  if modules.record then
    succeeded, result = modules.record(file, execute)
  else
    succeeded, result = execute()
  end
  running[file], loading = nil, outer
  if not succeeded then
    errors.throw(result)
  end
  order[#order + 1] = results[file] == nil and file or nil
  results[file] = result == nil or result
end

--- A file that gives what it gave before, as one that returns a part does, leaves its users alone.
---@param file string
local function refresh(file)
  stale[file] = nil
  local before = results[file]
  local succeeded, report = xpcall(run_top_level, errors.report, file)
  if not succeeded then
    on_failure(file, assert(report))
  elseif not rawequal(results[file], before) then
    for user in pairs(users[file] or {}) do
      stale[user] = not running[user] or nil
    end
  end
end

---@param file string
---@param name string?
---@return any
function modules.run(file, name)
  if running[file] then
    errors.raise("%s is required while it is still being loaded: two files require each other", file)
  elseif results[file] == nil then
    stale[file] = nil
    run_top_level(file, name)
  elseif stale[file] then
    refresh(file)
  end
  return results[file]
end

---@param name string
---@return any
local function require(name)
  if type(name) ~= "string" then
    errors.expected("require", "a module's name", name)
  end
  local file = files[name:gsub("[/\\]", ".")]
  if not file then
    native.raise_unknown("require: there is no module '%s' in the game's folder", name, files)
  end
  if loading then
    users[file] = users[file] or {}
    users[file][loading] = true
  end
  return (modules.run(file, name))
end

---@return string[]
local function scan()
  local listed = runtime.script_files()
  files = {}
  for _, file in ipairs(listed) do
    local name = name_of(file)
    files[name] = file
    local folder = name:match("^(.*)%.init$")
    if folder and not files[folder] then
      files[folder] = file
    end
  end
  return listed
end

--- Runs new files in `parts/`, then again those of `changed` that have run and their users. One that is gone stays.
---@param changed table<string, boolean>
---@param failed fun(file: string, report: cairn.Report|string)
function modules.reload(changed, failed)
  on_failure = failed
  local queue, present = {}, {}
  for _, file in ipairs(scan()) do
    present[file] = true
    if results[file] ~= nil then
      stale[file] = changed[file]
    elseif file:find("^parts/") then
      queue[#queue + 1], stale[file] = file, true
    end
  end
  for _, file in ipairs(order) do
    queue[#queue + 1] = present[file] and file or nil
  end
  -- An edit can make a file require a later one, so one pass may not do.
  for _ = 1, #queue do
    for _, file in ipairs(next(stale) and queue or {}) do
      if stale[file] then
        refresh(file)
      end
    end
  end
  stale = {}
end

---@return table
function modules.globals()
  return globals
end

---@param game_globals table
function modules.start(game_globals)
  globals = game_globals
  globals.require = require
  scan()
end

return modules
