-- 200 boats circle on waves, among 50 swimmers.
local SCALE = cairn.stored("scale") or 1
local BOATS, SWIMMERS = 200 * SCALE, 50 * SCALE
local COLUMNS = math.floor(math.sqrt(BOATS))

local Skipper = cairn.part("Skipper")

function Skipper:update()
  local boat = self.entity
  boat.Body:apply_force(boat.forward * 1500, boat.position - boat.forward * 2 + boat.right * 0.4)
end

-- Prints the boats' mean height.
local Checksum = cairn.part("Checksum")

function Checksum:shutdown()
  local sum = 0
  for _, boat in ipairs(cairn.find_all("Skipper")) do
    sum = sum + boat.position.y
  end
  print("checksum", sum / BOATS)
end

---@param index integer
---@return vec3
local function berth(index)
  return vec3(index % COLUMNS - COLUMNS / 2, 0, math.floor(index / COLUMNS) - COLUMNS / 2) * 12
end

cairn.spawn { Checksum = {}, Water = { waves = { height = 0.5, length = 10 } } }
for index = 0, BOATS - 1 do
  cairn.spawn { position = berth(index), Skipper = {}, Body = { mass = 1500, shapes = { { size = vec3(1.8, 0.8, 4) } } } }
end
for index = 0, SWIMMERS - 1 do
  cairn.spawn { position = berth(4 * index) + vec3(6, -1.5, 0), Character = { desired_velocity = vec3(0, 0, 1) } }
end
