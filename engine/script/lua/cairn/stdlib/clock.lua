-- `os.time`, `os.clock` and `os.date`. Their results come from outside the game, so they are recorded like input.

local bridge = require("cairn.core.bridge")
local native = require("cairn.core.native")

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
