-- 100,000 particles, from 100 emitters that scripts move. Half of them end and are born again in every second.
local EMITTERS = 100 * (cairn.stored("scale") or 1)

local Circler = cairn.part("Circler", { t = 0 })

---@param dt number
function Circler:update(dt)
  self.t = self.t + dt
  self.entity:translate(vec3(math.cos(self.t), 0, math.sin(self.t)) * dt)
end

-- Prints how many there are.
local Checksum = cairn.part("Checksum", {})

function Checksum:shutdown()
  local count = 0
  for _, emitter in ipairs(cairn.find_all("Particles")) do
    count = count + emitter.Particles.count
  end
  print("checksum", count)
end

cairn.spawn { Checksum = {}, position = vec3(0, 14, 24), look_at = vec3.zero, Camera = {} }
for index = 0, EMITTERS - 1 do
  cairn.spawn {
    position = vec3(index % 10 - 4.5, 0, math.floor(index / 10) - 4.5) * 3,
    Circler = { t = index },
    Particles = {
      rate = 500,
      lifetime = 2,
      prewarm = true,
      shape = { type = "sphere", radius = 0.2 },
      speed = 8,
      gravity = vec3(0, -9.81, 0),
      drag = 0.3,
      variation = { lifetime = 0.25, speed = 0.25, size = 0.25 },
      size = 0.1,
      size_over_life = { 1, 0.5 },
      color_over_life = { "#ffd080", "#ff400000" },
    },
  }
end
