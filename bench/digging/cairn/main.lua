-- 20 diggers each lower and paint the ground on every tick, and five balls roll into each trench.
local DIGGERS = 20 * (cairn.stored("scale") or 1)
local COLUMNS = math.floor(math.sqrt(DIGGERS))

local heightmap = cairn.heightmap.new { width = 1025, height = 1025, cell_size = 4, noise = { seed = 3, relief = 60 } }
local terrain = cairn.spawn({ Terrain = { heightmap = heightmap } }).Terrain

local Digger = cairn.part("Digger", { t = 0 })

---@param dt number
function Digger:update(dt)
  self.t = self.t + dt
  local point = self.entity.position + vec3(math.cos(self.t), 0, math.sin(self.t)) * 6
  terrain:raise(point, 4, -dt)
  terrain:paint(point, 3, "sand")
end

-- Prints the mean height of the ground in the trenches.
local Checksum = cairn.part("Checksum")

function Checksum:shutdown()
  local sum = 0
  for _, digger in ipairs(cairn.find_all("Digger")) do
    sum = sum + terrain:height_at(digger.position.x + 6, digger.position.z)
  end
  print("checksum", sum / DIGGERS)
end

cairn.spawn { Checksum = {} }
for index = 0, DIGGERS - 1 do
  local x, z = (index % COLUMNS - COLUMNS / 2) * 40, (math.floor(index / COLUMNS) - COLUMNS / 2) * 40
  cairn.spawn { position = vec3(x, 0, z), Digger = { t = index } }
  for ball = 1, 5 do
    local ball_x, ball_z = x + 6 * math.cos(ball), z + 6 * math.sin(ball)
    cairn.spawn {
      position = vec3(ball_x, terrain:height_at(ball_x, ball_z) + 0.5, ball_z),
      Body = { shapes = { { type = "sphere" } } },
    }
  end
end
