-- Prints how many bodies the playground has.
local Checksum = cairn.part("Checksum", {})

function Checksum:shutdown()
  print("checksum", #cairn.find_all("Prop"))
end

cairn.spawn { Checksum = {} }
