-- Runs the game's files, each at most once, for `require` and for the engine alike.

local errors = require("cairn.errors")
local native = require("cairn.native")

local runtime = native.runtime

local modules = {}

---@type table
local globals
--- From each name that `require` takes to its file.
---@type table<string, string>
local files = {}
---@type table<string, any>
local results = {}
---@type table<string, boolean>
local running = {}

---@param file string
---@return function
local function compile(file)
  local chunk, problem = load(runtime.read_script(file), "@" .. file, "t", globals)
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
---@return any
function modules.run(file, name)
  if results[file] == nil then
    if running[file] then
      errors.raise("%s is required while it is still being loaded: two files require each other", file)
    end
    local callback = compile(file)
    running[file], errors.callback = true, callback
    local succeeded, result = xpcall(callback, errors.report, name or (file:gsub("%.lua$", ""):gsub("/", ".")))
    running[file] = nil
    if not succeeded then
      errors.throw(result)
    end
    results[file] = result == nil or result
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
  return (modules.run(file, name))
end

---@param game_globals table
function modules.start(game_globals)
  globals = game_globals
  globals.require = require
  for _, file in ipairs(runtime.script_files()) do
    local name = file:gsub("%.lua$", ""):gsub("/", ".")
    files[name] = file
    local folder = name:match("^(.*)%.init$")
    if folder and not files[folder] then
      files[folder] = file
    end
  end
end

return modules
