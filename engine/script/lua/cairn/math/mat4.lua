-- Immutable 4 by 4 matrices, which multiply column vectors. Elements are given and named row by row.

local ffi = require("ffi")
local bridge = require("cairn.core.bridge")
local errors = require("cairn.core.errors")
local native = require("cairn.core.native")
local quat = require("cairn.math.quat")
local vec3 = require("cairn.math.vec3")
local roots = require("cairn.state.roots")

local istype, Vec3, Quat, Mat4 = ffi.istype, bridge.Vec3, bridge.Quat, bridge.Mat4

local NAMES = {}
for row = 1, 4 do
  NAMES[row] = { "m" .. row .. 1, "m" .. row .. 2, "m" .. row .. 3, "m" .. row .. 4 }
end

---@param what string
---@param ctype ffi.ctype*
---@param value any
local function check(what, ctype, value)
  if not istype(ctype, value) then
    errors.expected(what, ctype == Mat4 and "a mat4" or ctype == Quat and "a quat" or "a vec3", value)
  end
end

---@type table<string, function>
local methods = {}
---@type table<string, any>
local mat4 = { identity = Mat4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1) }

function mat4.compose(position, rotation, scale)
  rotation, scale = rotation or quat.identity, scale or vec3.one
  check("mat4.compose", Vec3, position)
  check("mat4.compose", Quat, rotation)
  check("mat4.compose", Vec3, scale)
  local x, y, z = rotation * Vec3(scale.x, 0, 0), rotation * Vec3(0, scale.y, 0), rotation * Vec3(0, 0, scale.z)
  return (Mat4(x.x, y.x, z.x, position.x, x.y, y.y, z.y, position.y, x.z, y.z, z.z, position.z, 0, 0, 0, 1))
end

--- The top three rows of each column.
---@param m any
---@return any, any, any, any
local function columns(m)
  return Vec3(m.m11, m.m21, m.m31), Vec3(m.m12, m.m22, m.m32), Vec3(m.m13, m.m23, m.m33), (Vec3(m.m14, m.m24, m.m34))
end

--- The matrix times the column (x, y, z, w).
---@param m any
---@param x number
---@param y number
---@param z number
---@param w number
---@return number, number, number, number
local function multiply_column(m, x, y, z, w)
  return m.m11 * x + m.m12 * y + m.m13 * z + m.m14 * w,
    m.m21 * x + m.m22 * y + m.m23 * z + m.m24 * w,
    m.m31 * x + m.m32 * y + m.m33 * z + m.m34 * w,
    m.m41 * x + m.m42 * y + m.m43 * z + m.m44 * w
end

function methods.get(m, row, column)
  check("mat4:get", Mat4, m)
  local name = NAMES[row] and NAMES[row][column]
  if not name then
    errors.raise("mat4:get: rows and columns are numbered 1 to 4")
  end
  return m[name]
end

function methods.decompose(m)
  check("mat4:decompose", Mat4, m)
  local x, y, z, position = columns(m)
  local mirror = x:cross(y):dot(z) < 0 and -1 or 1
  return position, quat.from_axes(x * mirror, y, z), (Vec3(x:length() * mirror, y:length(), z:length()))
end

function methods.transform_direction(m, v)
  check("mat4:transform_direction", Mat4, m)
  check("mat4:transform_direction", Vec3, v)
  local x, y, z = multiply_column(m, v.x, v.y, v.z, 0)
  return (Vec3(x, y, z))
end

function methods.transposed(m)
  check("mat4:transposed", Mat4, m)
  return (
    Mat4(m.m11, m.m21, m.m31, m.m41, m.m12, m.m22, m.m32, m.m42, m.m13, m.m23, m.m33, m.m43, m.m14, m.m24, m.m34, m.m44)
  )
end

--- The 2 by 2 minors of the left and right halves, as vectors, and the determinant that they give (Laplace).
---@param m any
---@return any, any, any, any, number
local function minors(m)
  local a, b, c, d = columns(m)
  local left, right = a:cross(b), c:cross(d)
  local left_low, right_low = a * m.m42 - b * m.m41, c * m.m44 - d * m.m43
  return left, right, left_low, right_low, left:dot(right_low) + right:dot(left_low)
end

function methods.determinant(m)
  check("mat4:determinant", Mat4, m)
  local _, _, _, _, determinant = minors(m)
  return determinant
end

function methods.inverse(m)
  check("mat4:inverse", Mat4, m)
  local a, b, c, d = columns(m)
  local left, right, left_low, right_low, determinant = minors(m)
  if determinant == 0 then
    errors.raise("mat4:inverse: this matrix has none, because its determinant is 0")
  end
  left, right = left / determinant, right / determinant
  left_low, right_low = left_low / determinant, right_low / determinant
  local r1, r2 = b:cross(right_low) + right * m.m42, right_low:cross(a) - right * m.m41
  local r3, r4 = d:cross(left_low) + left * m.m44, left_low:cross(c) - left * m.m43
  local w1, w2, w3, w4 = -b:dot(right), a:dot(right), -d:dot(left), c:dot(left)
  return (Mat4(r1.x, r1.y, r1.z, w1, r2.x, r2.y, r2.z, w2, r3.x, r3.y, r3.z, w3, r4.x, r4.y, r4.z, w4))
end

local metatable = {}

function metatable.__index(_, key)
  local method = methods[key]
  if not method then
    native.raise_unknown("a mat4 has no '%s'", key, methods)
  end
  return method
end

function metatable.__mul(a, b)
  check("mat4 *", Mat4, a)
  if istype(Vec3, b) then
    local x, y, z, w = multiply_column(a, b.x, b.y, b.z, 1)
    return (Vec3(x / w, y / w, z / w))
  elseif not istype(Mat4, b) then
    errors.expected("mat4 *", "a mat4 or a vec3", b)
  end
  local m11, m21, m31, m41 = multiply_column(a, b.m11, b.m21, b.m31, b.m41)
  local m12, m22, m32, m42 = multiply_column(a, b.m12, b.m22, b.m32, b.m42)
  local m13, m23, m33, m43 = multiply_column(a, b.m13, b.m23, b.m33, b.m43)
  local m14, m24, m34, m44 = multiply_column(a, b.m14, b.m24, b.m34, b.m44)
  return (Mat4(m11, m12, m13, m14, m21, m22, m23, m24, m31, m32, m33, m34, m41, m42, m43, m44))
end

--- Row by row.
---@param m any
---@return number[]
local function elements(m)
  bridge.end_trace()
  local all = {}
  for _, row in ipairs(NAMES) do
    for _, name in ipairs(row) do
      all[#all + 1] = m[name]
    end
  end
  return all
end

function metatable.__eq(a, b)
  if not (istype(Mat4, a) and istype(Mat4, b)) then
    return false
  end
  local others = elements(b)
  for index, element in ipairs(elements(a)) do
    if element ~= others[index] then
      return false
    end
  end
  return true
end

function metatable.__tostring(m)
  return "mat4(" .. table.concat(elements(m), ", ") .. ")"
end

ffi.metatype(Mat4, metatable)
roots.name_functions(methods, "mat4:")

return setmetatable(mat4, {
  __index = methods,
  __call = function(_, ...)
    local count = select("#", ...)
    if count == 0 then
      return mat4.identity
    end
    for index = 1, math.max(count, 16) do
      if count ~= 16 or type((select(index, ...))) ~= "number" then
        errors.raise("mat4 takes sixteen numbers, row by row, or nothing")
      end
    end
    return (Mat4(...))
  end,
})
