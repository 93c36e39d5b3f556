-- The struct in src/bridge.h, and the C types of the values that games hold.
--
-- A rule for the whole runtime: no hot function ends in a tail call to a built-in; `return (f(x))` is the way round.
-- LuaJIT cannot trace such a function alone, and after some tries it bans it from every other trace too.

local ffi = require("ffi")
---@type cairn.Boot
local boot = package.loaded["cairn.boot"]

ffi.cdef((boot.header:gsub("\n#[^\n]*", "\n")))

---@type table<string, any>
local bridge = {
  shared = ffi.cast("struct Bridge*", boot.bridge),
  reenter = boot.reenter,
  load = boot.load,
  Vec3 = ffi.typeof("struct { const double x, y, z; }"),
  Quat = ffi.typeof("struct { const double x, y, z, w; }"),
  Mat4 = ffi.typeof([[struct { const double
    m11, m12, m13, m14, m21, m22, m23, m24, m31, m32, m33, m34, m41, m42, m43, m44;
  }]]),
  Entity = ffi.typeof("struct { const uint32_t _index, _generation; const double _serial; }"),
}

return bridge
