-- Moving point lights over 50 x 50 glossy blocks, all in view. load.lua says how many, and how many reach each place.
local LOAD = require("load")
local SIDE = 50
local SPACING = 2
local WIDTH = SIDE * SPACING

local Wanderer = cairn.part("Wanderer", { center = vec3.zero, angle = 0 })

---@param dt number
function Wanderer:update(dt)
  self.angle = self.angle + dt
  self.entity.position = self.center + vec3(math.cos(self.angle), 0, math.sin(self.angle))
end

cairn.spawn { position = vec3(0, 66, 72), look_at = vec3(0, 0, 10), Camera = { fov_degrees = 60 } }
cairn.spawn { Environment = { ambient = { 0.02, 0.02, 0.02 }, background = "#101418" } }

local tops = {}
for row = 0.5, SIDE do
  for column = 0.5, SIDE do
    local top = vec3(column * SPACING - WIDTH / 2, math.random() / 2, row * SPACING - WIDTH / 2)
    tops[#tops + 1] = top
    cairn.spawn {
      position = top - vec3(0, 1, 0),
      scale = vec3(1.9, 2, 1.9),
      Model = { material = { color = "#c8c8c8", roughness = 0.5 } },
    }
  end
end

local centers = {}
for index = 1, LOAD.lights * (cairn.stored("scale") or 1) do
  centers[index] = vec3((math.random() - 0.5) * WIDTH, 1.5, (math.random() - 0.5) * WIDTH)
end

--- How many lights of this range reach the top of a block, on average.
---@param range number
---@return number
local function overlap_at(range)
  local reached = 0
  for _, center in ipairs(centers) do
    for _, top in ipairs(tops) do
      reached = reached + ((top - center):length() < range and 1 or 0)
    end
  end
  return reached / #tops
end

local short, range = 0, WIDTH
for _ = 1, 14 do
  local middle = (short + range) / 2
  if overlap_at(middle) < LOAD.overlap then
    short = middle
  else
    range = middle
  end
end

for _, center in ipairs(centers) do
  cairn.spawn {
    Light = { type = "point", range = range, color = { math.random(), math.random(), math.random() } },
    Wanderer = { center = center, angle = math.random() * 2 * math.pi },
  }
end
