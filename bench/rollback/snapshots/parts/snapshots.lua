-- Takes a snapshot after every tick, and retains the last few.
local Snapshots = cairn.part("Snapshots")

local recent = {}

function Snapshots:update()
  recent[cairn.time.tick % 16] = cairn.snapshot()
end

cairn.spawn { Snapshots = {} }
