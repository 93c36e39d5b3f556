-- What C++ calls, in the order of `Host::Hook`. Numbers come as arguments, and anything else waits in the cells.

local api = require("cairn.api")
local bridge = require("cairn.bridge")
local entity = require("cairn.entity")
local errors = require("cairn.errors")
local live = require("cairn.live")
local lua_parts = require("cairn.lua_parts")
local make_globals = require("cairn.globals")
local modules = require("cairn.modules")
local native_parts = require("cairn.native_parts")
local registry = require("cairn.registry")
local timers = require("cairn.timers")
local values = require("cairn.values")

local BUILT_IN_PARTS = { "parts/fly_camera", "parts/orbit_camera", "parts/player_camera", "parts/player_controller" }
local PHASES = { [0] = "update", "late_update", "frame_update" }

--- C++ passes only the numbers of types that Lua declared.
local types = registry.by_id --[[@as table<integer, cairn.LuaPartType>]]

---@param is_live integer
local function start(is_live)
  local catalog = values.result()
  local globals = make_globals(api.build(catalog.functions))
  entity.start(catalog.entity)
  for _, listed in ipairs(catalog.parts) do
    native_parts.add(listed)
  end
  modules.start(globals)

  api.declaring_built_ins = true
  for _, name in ipairs(BUILT_IN_PARTS) do
    bridge.load(name, globals)()
  end
  api.declaring_built_ins = false
  if is_live ~= 0 then
    live.start(globals.cairn)
  end
end

local function run_file()
  modules.run(values.result())
end

---@param id integer
---@param phase integer
---@param count integer
---@param dt number
local function run_phase(id, phase, count, dt)
  values.forget_foreign()
  lua_parts.run(types[id], PHASES[phase], count, dt)
end

---@param id integer
---@param slot integer
---@param count integer Of the method's name and its arguments.
local function call(id, slot, count)
  local payload = values.result()
  values.forget_foreign()
  lua_parts.call(types[id], slot, unpack(payload, 1, count))
end

---@param id integer
---@param slot integer
local function construct(id, slot)
  lua_parts.construct(types[id], slot, values.result())
end

---@param id integer
---@param slot integer
---@param is_loading integer
local function destruct(id, slot, is_loading)
  lua_parts.destruct(types[id], slot, is_loading ~= 0)
end

---@param id integer
---@param slot integer
---@param field integer
local function get_boxed(id, slot, field)
  values.push(types[id].columns[field][slot])
end

---@param id integer
---@param slot integer
---@param field integer
local function set_boxed(id, slot, field)
  types[id].columns[field][slot] = values.result()
end

---@param id integer
---@param event integer
local function timer(id, event)
  values.forget_foreign()
  timers.fire(id, event)
end

local function compile_file()
  modules.compile(values.result())
end

local function run_source()
  local name, source, arguments = unpack(values.result())
  modules.compile(name, source)(unpack(arguments))
end

local function reload()
  values.push(live.reload(values.result()))
end

---@param count integer Of the arguments.
local function ask(count)
  local module, name, arguments = unpack(values.result())
  values.push((require(module)[name](unpack(arguments, 1, count))))
end

return {
  start,
  run_file,
  run_phase,
  call,
  construct,
  destruct,
  get_boxed,
  set_boxed,
  timer,
  compile_file,
  run_source,
  reload,
  ask,
  report = errors.report,
}
