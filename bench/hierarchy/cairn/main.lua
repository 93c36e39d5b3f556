-- 100,000 transforms in chains of 10. share.lua says how many of the roots move. Each that does then reads the world
-- matrix of every link in its chain.
local CHAINS = 10000 * (cairn.stored("scale") or 1)
local LINKS = 10
local MOVING = CHAINS * require("share")

local Root = cairn.part("Root", { t = 0, sum = 0, links = cairn.field { type = "list", of = "entity" } })

---@param dt number
function Root:update(dt)
  self.t = self.t + dt
  self.entity.position = vec3(math.cos(self.t), 0, math.sin(self.t))
  local links, sum = self.links, 0
  for index = 1, LINKS do
    sum = sum + links[index].world_matrix:get(1, 4)
  end
  self.sum = sum
end

-- Prints the mean x of the links that were read.
local Checksum = cairn.part("Checksum", {})

function Checksum:shutdown()
  local sum = 0
  for _, root in ipairs(cairn.find_all("Root")) do
    sum = sum + root.Root.sum
  end
  print("checksum", sum / math.max(MOVING, 1) / LINKS)
end

cairn.spawn { Checksum = {} }
for chain = 0, CHAINS - 1 do
  local links = {}
  for index = 1, LINKS do
    links[index] =
      cairn.spawn { parent = links[index - 1], position = vec3(1, 0, 0), rotation = quat.axis_angle(vec3.up, 0.1) }
  end
  if MOVING > 0 and chain % (CHAINS / MOVING) == 0 then
    links[1]:add_part("Root", { t = chain / CHAINS, links = links })
  end
end
