-- Access to the `Bridge` struct of src/runtime/bridge.h, and the C types of the values that games hold.
--
-- LuaJIT also starts traces at hot functions. If such a trace fails, LuaJIT blacklists the function from every other
-- trace, and if it ends anywhere but at a return, LuaJIT stops inlining the function. Either would slow all of a game's
-- updates, so the runtime follows these rules:
--   * No tail call to a built-in. Write `return (f(x))` instead.
--   * No loop and no new closure in a shared function, unless `end_trace()` comes first.
--   * A function on both fast and slow paths takes an unused `...`, because no trace starts at a vararg function.

local ffi = require("ffi")
---@type cairn.Boot
local boot = package.loaded["cairn.boot"]

ffi.cdef((boot.header:gsub("\n#[^\n]*", "\n")))

---@type table<string, any>
local bridge = {
  shared = ffi.cast("struct Bridge*", boot.bridge),
  call_reentrant = boot.call_reentrant,
  --- A C function that does nothing. LuaJIT ends a trace at it, and counts that as a success.
  end_trace = boot.end_trace,
  load = boot.load,
  main_thread = boot.main_thread,
  --- The functions of src/heap/heap_functions.cpp, which take Lua's values as they are.
  heap = boot.heap,
  -- Two of the values of `shared.access`, which is a `cairn::Access`.
  SHARED_ACCESS = 1,
  LOCAL_ACCESS = 2,
  --- The serials of local entities count up from here.
  LOCAL_SERIALS = 2 ^ 52,
  Vec3 = ffi.typeof("struct { const double x, y, z; }"),
  Quat = ffi.typeof("struct { const double x, y, z, w; }"),
  Mat4 = ffi.typeof([[struct { const double
    m11, m12, m13, m14, m21, m22, m23, m24, m31, m32, m33, m34, m41, m42, m43, m44;
  }]]),
  Entity = ffi.typeof("struct { const int32_t _index; const uint32_t _generation; const double _serial; }"),
}

return bridge
