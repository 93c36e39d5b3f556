-- The work of the movers scene with no engine: one loop over an FFI array. Usage: luajit floor.lua TICKS
local ffi = require("ffi")

local COUNT = 100000
local DT = 1 / 60

local ticks = assert(tonumber(arg[1]), "usage: luajit floor.lua TICKS")

local movers = ffi.new("struct { double t, x, y, z; }[?]", COUNT)
for index = 0, COUNT - 1 do
  movers[index].t = index / COUNT
end

-- Processor time is the only fine clock in Lua. On one thread that never waits, it is the wall time.
local seconds = {}
for tick = 1, ticks do
  local start = os.clock()
  for index = 0, COUNT - 1 do
    local mover = movers[index]
    mover.t = mover.t + DT
    mover.x = mover.x + math.cos(mover.t) * DT
    mover.z = mover.z + math.sin(mover.t) * DT
  end
  seconds[tick] = os.clock() - start
end
table.sort(seconds)

local x, z = 0, 0
for index = 0, COUNT - 1 do
  x = x + movers[index].x
  z = z + movers[index].z
end
print("milliseconds", seconds[math.floor(ticks / 2) + 1] * 1000)
print("checksum", x / COUNT, z / COUNT)
