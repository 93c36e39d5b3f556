-- 100,000 entities, each moved by its own script.
local COUNT = 100000 * (cairn.stored("scale") or 1)

local Mover = cairn.part("Mover", { t = 0 })

function Mover:update(dt)
  self.t = self.t + dt
  self.entity.position = self.entity.position + vec3(math.cos(self.t), 0, math.sin(self.t)) * dt
end

-- Prints the mean position.
local Checksum = cairn.part("Checksum", {})

function Checksum:shutdown()
  local sum = vec3(0, 0, 0)
  for _, mover in ipairs(cairn.find_all("Mover")) do
    sum = sum + mover.position
  end
  print("checksum", sum.x / COUNT, sum.z / COUNT)
end

cairn.spawn { Checksum = {} }
for index = 0, COUNT - 1 do
  cairn.spawn { Mover = { t = index / COUNT } }
end
