-- `os.time`, `os.clock` and `os.date`. What they give comes from outside the game, so it is recorded as input is.

local bridge = require("cairn.bridge")
local native = require("cairn.native")

local clock = { difftime = os.difftime }

for name, read in pairs { clock = os.clock, date = os.date, time = os.time } do
  clock[name] = function(...)
    local reading = read(...)
    -- A frame is not replayed, and nothing that it reads reaches the simulation.
    if bridge.shared.in_frame ~= 0 then
      return reading
    end
    return (native.runtime.record_clock(name, reading))
  end
end

return clock
