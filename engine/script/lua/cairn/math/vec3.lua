-- Immutable vectors of doubles. LuaJIT holds temporary ones in registers.

local ffi = require("ffi")
local bridge = require("cairn.core.bridge")
local errors = require("cairn.core.errors")
local native = require("cairn.core.native")
local roots = require("cairn.state.roots")

local type, istype, sqrt, Vec3 = type, ffi.istype, math.sqrt, bridge.Vec3

---@param what string
---@param value any
local function check(what, value)
  if not istype(Vec3, value) then
    errors.expected(what, "a vec3", value)
  end
end

---@param what string
---@param a any
---@param b any
local function check_both(what, a, b)
  check(what, a)
  check(what, b)
end

---@type table<string, function>
local methods = {}

function methods.dot(a, b)
  check_both("vec3:dot", a, b)
  return a.x * b.x + a.y * b.y + a.z * b.z
end

function methods.cross(a, b)
  check_both("vec3:cross", a, b)
  return (Vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x))
end

function methods.length_squared(v)
  check("vec3:length", v)
  return v.x * v.x + v.y * v.y + v.z * v.z
end

function methods.length(v)
  return (sqrt(methods.length_squared(v)))
end

function methods.distance(a, b)
  check_both("vec3:distance", a, b)
  return (methods.length(a - b))
end

function methods.normalized(v)
  local length = methods.length(v)
  if length == 0 then
    return v
  end
  return (Vec3(v.x / length, v.y / length, v.z / length))
end

function methods.lerp(a, b, t)
  check_both("vec3:lerp", a, b)
  if type(t) ~= "number" then
    errors.expected("vec3:lerp", "a number after the vec3", t)
  end
  return a + (b - a) * t
end

function methods.angle_to(a, b)
  check_both("vec3:angle_to", a, b)
  return (math.atan2(a:cross(b):length(), a:dot(b)))
end

function methods.unpack(v)
  check("vec3:unpack", v)
  return v.x, v.y, v.z
end

local metatable = {}

function metatable.__index(_, key)
  local method = methods[key]
  if not method then
    native.raise_unknown("a vec3 has no '%s'", key, methods, { x = true, y = true, z = true })
  end
  return method
end

function metatable.__add(a, b)
  check_both("vec3 +", a, b)
  return (Vec3(a.x + b.x, a.y + b.y, a.z + b.z))
end

function metatable.__sub(a, b)
  check_both("vec3 -", a, b)
  return (Vec3(a.x - b.x, a.y - b.y, a.z - b.z))
end

function metatable.__unm(v)
  return (Vec3(-v.x, -v.y, -v.z))
end

function metatable.__mul(a, b)
  if type(b) == "number" then
    return (Vec3(a.x * b, a.y * b, a.z * b))
  elseif type(a) == "number" then
    return (Vec3(a * b.x, a * b.y, a * b.z))
  end
  check_both("vec3 *", a, b)
  return (Vec3(a.x * b.x, a.y * b.y, a.z * b.z))
end

function metatable.__div(a, b)
  if type(b) == "number" then
    return (Vec3(a.x / b, a.y / b, a.z / b))
  end
  check_both("vec3 /", a, b)
  return (Vec3(a.x / b.x, a.y / b.y, a.z / b.z))
end

function metatable.__eq(a, b)
  return istype(Vec3, a) and istype(Vec3, b) and a.x == b.x and a.y == b.y and a.z == b.z
end

function metatable.__tostring(v)
  return "vec3(" .. v.x .. ", " .. v.y .. ", " .. v.z .. ")"
end

function metatable.__concat(a, b)
  return tostring(a) .. tostring(b)
end

ffi.metatype(Vec3, metatable)
roots.name_functions(methods, "vec3:")

local vec3 = {
  zero = Vec3(0, 0, 0),
  one = Vec3(1, 1, 1),
  right = Vec3(1, 0, 0),
  up = Vec3(0, 1, 0),
  forward = Vec3(0, 0, -1),
}

return setmetatable(vec3, {
  __index = methods,
  __call = function(_, x, y, z)
    if type(x) == "number" and type(y) == "number" and type(z) == "number" then
      return (Vec3(x, y, z))
    elseif type(y) ~= "nil" or type(z) ~= "nil" or (type(x) ~= "nil" and type(x) ~= "number") then
      errors.raise("vec3 takes three numbers, one for all three, or none; got %s, %s, %s", type(x), type(y), type(z))
    end
    x = x or 0
    return (Vec3(x, x, x))
  end,
})
