-- The first Lua file that runs. It registers the runtime's modules with `require` and returns the hooks that C++ calls.

---@type table<string, string>, lightuserdata, function, function, "on"|"off"|"log", thread, table<string, function>
local sources, bridge, call_reentrant, end_trace, jit_mode, main_thread, heap = ...

-- The defaults suit small scripts. A game's update, with every accessor inlined, makes long traces and many of them.
require("jit.opt").start(
  "maxtrace=16000",
  "maxrecord=16000",
  "maxsnap=2000",
  "maxside=500",
  "maxirconst=2000",
  "maxmcode=65536",
  "sizemcode=256",
  "loopunroll=40"
)
if jit_mode == "off" then
  jit.off()
elseif jit_mode == "log" then
  require("jit.v").on()
end

---@class cairn.Boot
local boot =
  { bridge = bridge, call_reentrant = call_reentrant, end_trace = end_trace, header = sources["src/runtime/bridge.h"] }
boot.main_thread, boot.heap = main_thread, heap

---@type table<string, string>
local bytecode = {}

--- Compiles one of the runtime's files. Each call creates new function prototypes, which LuaJIT traces separately from
--- all other copies and whose upvalues it treats as constants.
---@param name string
---@param globals table?
---@return function
function boot.load(name, globals)
  local chunk =
    assert(load(bytecode[name] or sources["lua/" .. name .. ".lua"], "=cairn/" .. name, "bt", globals or _G))
  bytecode[name] = bytecode[name] or string.dump(chunk)
  return chunk
end

package.loaded["cairn.boot"] = boot
for path in pairs(sources) do
  local name = path:match("^lua/cairn/([%w_/]+)%.lua$")
  if name then
    package.preload["cairn." .. name:gsub("/", ".")] = function()
      return assert(load(sources[path], "=cairn/" .. name))()
    end
  end
end

return require("cairn.core.hooks")
