-- Takes a snapshot after every tick. After each new one it also goes back 8 and runs them again, with their snapshots.
local Rewinds = cairn.part("Rewinds")

local DEPTH = 8
--- By then, whatever will fall asleep has.
local FIRST = 60
local recent, inputs, newest = {}, {}, 0
for tick = 1, DEPTH do
  inputs[tick] = cairn.input.capture()
end

function Rewinds:update()
  local tick = cairn.time.tick
  recent[tick % 16] = cairn.snapshot()
  if tick > newest and tick > FIRST then
    newest = tick
    cairn.restore(recent[(tick - DEPTH) % 16], inputs)
  end
end

cairn.spawn { Rewinds = {} }
