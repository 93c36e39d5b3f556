-- Immutable rotations. Angles are in radians.

local ffi = require("ffi")
local bridge = require("cairn.core.bridge")
local errors = require("cairn.core.errors")
local native = require("cairn.core.native")
local vec3 = require("cairn.math.vec3") --[[@as vec3.Maker]]
local roots = require("cairn.state.roots")

local type, istype, Vec3, Quat = type, ffi.istype, bridge.Vec3, bridge.Quat
local abs, atan2, cos, sin, sqrt = math.abs, math.atan2, math.cos, math.sin, math.sqrt

---@param what string
---@param value any
local function check(what, value)
  if not istype(Quat, value) then
    errors.expected(what, "a quat", value)
  end
end

---@param what string
---@param value any
local function check_number(what, value)
  if type(value) ~= "number" then
    errors.expected(what, "a number", value)
  end
end

---@param what string
---@param direction any
---@return vec3
local function unit(what, direction)
  if not istype(Vec3, direction) then
    errors.expected(what, "a vec3", direction)
  end
  local length = direction:length()
  if not (length > 0 and length < math.huge) then
    errors.raise("%s: %s has no direction", what, tostring(direction))
  end
  return direction / length
end

---@type table<string, function>
local methods = {}
---@type table<string, any>
local quat = { identity = Quat(0, 0, 0, 1) }

function quat.axis_angle(axis, angle)
  axis = unit("quat.axis_angle", axis)
  check_number("quat.axis_angle", angle)
  local sine = sin(angle / 2)
  return (Quat(axis.x * sine, axis.y * sine, axis.z * sine, cos(angle / 2)))
end

function quat.euler(pitch, yaw, roll)
  check_number("quat.euler", pitch)
  check_number("quat.euler", yaw)
  return quat.axis_angle(vec3.up, yaw) * quat.axis_angle(vec3.right, pitch) * quat.axis_angle(-vec3.forward, roll or 0)
end

--- From three unit axes at right angles, dividing by the largest of the four terms (Shepperd, 1978).
function quat.from_axes(x, y, z)
  x, y, z = unit("quat.from_axes", x), unit("quat.from_axes", y), unit("quat.from_axes", z)
  local q
  if x.x + y.y + z.z > 0 then
    q = Quat(y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z)
  elseif x.x >= y.y and x.x >= z.z then
    q = Quat(1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y)
  elseif y.y >= z.z then
    q = Quat(x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z)
  else
    q = Quat(z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x)
  end
  return (q:normalized())
end

--- A unit vector perpendicular to the unit vector `v`, as close to +X as possible.
---@param v any
---@return any
local function perpendicular(v)
  local preferred = abs(v.x) < 0.9 and vec3.right or -vec3.forward
  return ((preferred - v * preferred:dot(v)):normalized())
end

function quat.look(direction, up)
  local back = unit("quat.look", direction) * -1
  local right = unit("quat.look", up or vec3.up):cross(back)
  if right:length() < 1e-9 then
    right = perpendicular(back)
  end
  return (quat.from_axes(right, back:cross(right), back))
end

function quat.between(from, to)
  from, to = unit("quat.between", from), unit("quat.between", to)
  local axis, w = from:cross(to), 1 + from:dot(to)
  if w < 1e-12 then
    axis, w = perpendicular(from), 0
  end
  return (Quat(axis.x, axis.y, axis.z, w):normalized())
end

function methods.dot(a, b)
  check("quat:dot", a)
  check("quat:dot", b)
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w
end

function methods.normalized(q)
  local length = sqrt(methods.dot(q, q))
  return (Quat(q.x / length, q.y / length, q.z / length, q.w / length))
end

function methods.inverse(q)
  check("quat:inverse", q)
  return (Quat(-q.x, -q.y, -q.z, q.w))
end

--- The angle is from 0 to pi.
function methods.to_axis_angle(q)
  check("quat:to_axis_angle", q)
  local axis = Vec3(q.x, q.y, q.z) * (q.w < 0 and -1 or 1)
  local sine = axis:length()
  return sine > 0 and axis / sine or vec3.up, 2 * atan2(sine, abs(q.w))
end

function methods.angle_to(a, b)
  check("quat:angle_to", b)
  local _, angle = (methods.inverse(a) * b):to_axis_angle()
  return angle
end

function methods.slerp(a, b, t)
  check("quat:slerp", b)
  check_number("quat:slerp", t)
  local axis, angle = (methods.inverse(a) * b):to_axis_angle()
  return ((a * quat.axis_angle(axis, angle * t)):normalized())
end

function methods.to_euler(q)
  check("quat:to_euler", q)
  local right, up, back = q * vec3.right, q * vec3.up, q * -vec3.forward
  local horizontal = sqrt(back.x * back.x + back.z * back.z)
  if horizontal < 1e-9 then
    -- Looking straight up or down, yaw and roll are about the same axis (gimbal lock), so all of it is returned as yaw.
    return atan2(-back.y, horizontal), atan2(-right.z, right.x), 0
  end
  return atan2(-back.y, horizontal), atan2(back.x, back.z), (atan2(right.y, up.y))
end

function methods.unpack(q)
  check("quat:unpack", q)
  return q.x, q.y, q.z, q.w
end

local metatable = {}

function metatable.__index(_, key)
  local method = methods[key]
  if not method then
    native.raise_unknown("a quat has no '%s'", key, methods, { x = true, y = true, z = true, w = true })
  end
  return method
end

function metatable.__mul(a, b)
  check("quat *", a)
  if istype(Vec3, b) then
    local axis = Vec3(a.x, a.y, a.z)
    local twice_cross = axis:cross(b) * 2
    return b + twice_cross * a.w + axis:cross(twice_cross)
  elseif not istype(Quat, b) then
    errors.expected("quat *", "a quat or a vec3", b)
  end
  return (
    Quat(
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
      a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
      a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z
    )
  )
end

function metatable.__eq(a, b)
  return istype(Quat, a) and istype(Quat, b) and a.x == b.x and a.y == b.y and a.z == b.z and a.w == b.w
end

function metatable.__tostring(q)
  return "quat(" .. q.x .. ", " .. q.y .. ", " .. q.z .. ", " .. q.w .. ")"
end

function metatable.__concat(a, b)
  return tostring(a) .. tostring(b)
end

ffi.metatype(Quat, metatable)
roots.name_functions(methods, "quat:")

return setmetatable(quat, {
  __index = methods,
  __call = function(_, x, y, z, w)
    if type(x) == "number" and type(y) == "number" and type(z) == "number" and type(w) == "number" then
      return (Quat(x, y, z, w))
    elseif x or y or z or w then
      errors.raise("quat takes x, y, z and w, or nothing; for angles there are quat.axis_angle and quat.euler")
    end
    return quat.identity
  end,
})
