-- Runs the game's files, for both `require` and the engine. Each runs once unless it is reloaded.

local bridge = require("cairn.core.bridge")
local errors = require("cairn.core.errors")
local native = require("cairn.core.native")
local roots = require("cairn.state.roots")

local runtime = native.runtime

local modules = {}

--- Set for live reload, to wrap each run of a file. `execute` runs the file and returns the results of `xpcall`.
---@type (fun(file: string, execute: fun(): boolean, any): boolean, any)?
modules.track_run = nil

--- Globals that belong to the engine or the tool and not to the game, so that no load removes them.
---@type table<string, any>
modules.fixed_globals = { utf8 = require("cairn.stdlib.utf8") }

---@type table
local globals
--- From each name that `require` takes to its file.
---@type table<string, string>
local files = {}
--- What each file returned. It is part of the game's state, so a file may have to run again after a load or a rewind.
---@type table<string, any>
local results = roots.variables.modules
---@type table<string, boolean>
local has_run = {}
--- The text that each file was last compiled from, and the result.
---@type table<string, { source: string, chunk: function }>
local compiled = {}
---@type table<string, boolean>
local running = {}
--- The innermost file that is running.
---@type string?
local loading
--- The files that have run, each after those that it required.
---@type string[]
local order = {}
--- For each file, the files that required it while they were loading.
---@type table<string, table<string, boolean>>
local dependents = {}
--- During a reload: the files that must still run again, and the callback for a file that fails.
---@type table<string, boolean>, fun(file: string, report: cairn.Report|string)
local stale, on_failure = {}, nil

---@param file string
---@return string
local function module_name(file)
  return (file:gsub("%.lua$", ""):gsub("/", "."))
end

---@param file string
---@param source string?
---@return function
function modules.compile(file, source)
  source = source or runtime.read_script(file)
  if compiled[file] and compiled[file].source == source then
    return compiled[file].chunk
  end
  local chunk, problem = load(source, "@" .. file, "t", globals)
  if not chunk then
    ---@cast problem string
    local line, message = problem:match(":(%d+): (.*)$")
    errors.throw {
      file = file,
      line = tonumber(line) or 1 --[[@as integer]],
      message = message or "this is compiled Lua, and only source is loaded",
    }
  end
  compiled[file] = { source = source, chunk = assert(chunk) }
  bridge.heap.add_chunk(chunk, file, source)
  return compiled[file].chunk
end

--- A game's `load`. A save can name the functions that a file's top level compiles, since it will compile them again.
---@param source string|function
---@param name string?
---@param environment table
---@return function?, string?
function modules.load_string(source, name, environment)
  -- The host's state could otherwise pass any text to it.
  if bridge.shared.is_online ~= 0 then
    errors.raise("load cannot be used once a game is online: call it as the game starts")
  end
  local chunk, problem = load(source, name, "t", environment)
  if chunk and loading and type(source) == "string" then
    bridge.heap.add_chunk(chunk, "load", source)
  end
  return chunk, problem
end

--- The file that is running again because the game has gone back to before it was required. Otherwise nil.
---@return string?
function modules.repeated_file()
  return loading and has_run[loading] and results[loading] == nil and loading or nil
end

---@param file string
---@param name string?
local function run_top_level(file, name)
  local callback = modules.compile(file)
  local function execute()
    errors.callback = callback
    return xpcall(callback, errors.handler, name or module_name(file))
  end
  local outer = loading
  running[file], loading = true, file
  local succeeded, result
  bridge.heap.begin_file(file)
  if modules.track_run and not modules.repeated_file() then
    succeeded, result = modules.track_run(file, execute)
  else
    succeeded, result = execute()
  end
  running[file], loading = nil, outer
  if not succeeded then
    errors.throw(result)
  end
  local is_new = results[file] == nil
  order[#order + 1] = not has_run[file] and file or nil
  results[file], has_run[file] = result == nil or result, true
  if is_new then
    -- A patch finds a module's values by this name, if the module was first required in play.
    roots.variables["module " .. file] = results[file]
    bridge.heap.end_file()
    roots.variables["module " .. file] = nil
  end
end

--- Runs a stale file again. Its dependents become stale only if it returns a different value, which a file that returns
--- a part type does not.
---@param file string
local function rerun(file)
  stale[file] = nil
  local before = results[file]
  local succeeded, report = xpcall(run_top_level, errors.handler, file)
  if not succeeded then
    on_failure(file, assert(report))
  elseif not rawequal(results[file], before) then
    for dependent in pairs(dependents[file] or {}) do
      stale[dependent] = not running[dependent] or nil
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
    rerun(file)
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
    dependents[file] = dependents[file] or {}
    dependents[file][loading] = true
  end
  return (modules.run(file, name))
end

---@return string[]
local function scan()
  local listed = runtime.script_files()
  files = {}
  for _, file in ipairs(listed) do
    local name = module_name(file)
    files[name] = file
    local folder = name:match("^(.*)%.init$")
    if folder and not files[folder] then
      files[folder] = file
    end
  end
  return listed
end

--- Runs new files in `parts/`, then reruns the `changed` files that have run before, and their dependents. A deleted
--- file stays loaded.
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
    if not present[file] then
      -- As an empty file would, it takes back what it spawned and timed.
      assert(modules.track_run)(file, function()
        return true, nil
      end)
    end
  end
  -- An edit can make a file require a later one, so one pass may not be enough.
  for _ = 1, #queue do
    for _, file in ipairs(next(stale) and queue or {}) do
      if stale[file] then
        rerun(file)
      end
    end
  end
  stale = {}
end

--- Makes ready the files that a save names. Those that it had required must declare their parts.
---@param required string[]
---@param named string[]
function modules.prepare_for_save(required, named)
  local present = {}
  for _, file in pairs(files) do
    present[file] = true
  end
  for _, file in ipairs(required) do
    if present[file] and not has_run[file] then
      modules.run(file)
    end
  end
  for _, file in ipairs(named) do
    if present[file] and not compiled[file] then
      modules.compile(file)
    end
  end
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
