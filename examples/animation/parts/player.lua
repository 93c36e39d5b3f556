local spawn_hiker = require("hiker")

--- Wanders until it is first steered.
local Player = cairn.part("Player", { steps = 0, crowd = 0 })

local input = cairn.input
local HELP = "WASD\tWalk\nShift\tRun\nSpace\tWave\nC\tAdd or remove 1,000\nDrag\tLook around\n\n%d steps, %d others"

function Player:update()
  local entity, camera = self.entity, assert(cairn.camera)
  local ahead = vec3(camera.forward.x, 0, camera.forward.z):normalized()
  local wish = camera.right * input.axis("across") + ahead * input.axis("ahead")
  if wish ~= vec3.zero then
    entity:remove_part("Wanderer")
  end
  if not entity.Wanderer then
    entity.Walker.wish = wish / math.max(wish:length(), 1) * (input.down("run") and 4 or 1.2)
  end
  if input.pressed("wave") then
    entity.Walker:wave()
  end
  if input.pressed("crowd") and self.crowd == 0 then
    self:add_crowd()
  elseif input.pressed("crowd") then
    self:remove_crowd()
  end
  entity.Text.text = HELP:format(self.steps, self.crowd)
end

--- Rings of fifty, each with one shared speed.
function Player:add_crowd()
  for index = 0, 999 do
    local ring = math.floor(index / 50)
    local place = quat.euler(0, (index + math.random() / 2) / 50 * 2 * math.pi) * vec3(12 + ring * 1.3, 0, 0)
    local wanderer = { pace = 1 + ring % 4, next_wave = cairn.time.seconds + 10 * math.random() }
    local other = spawn_hiker(place, { tags = { "crowd" }, Walker = {}, Wanderer = wanderer })
    other.Model.tint = { 0.4 + 0.6 * math.random(), 0.5 + math.random(), 0.5 + 1.5 * math.random() }
    other.Animator.time = math.random()
  end
  self.crowd = 1000
  cairn.camera.OrbitCamera.distance = 14
end

function Player:remove_crowd()
  for _, other in ipairs(cairn.find_tagged("crowd")) do
    other:destroy()
  end
  self.crowd = 0
end

--- The footstep events are declared in assets.json.
function Player:on_animation_event()
  self.steps = self.steps + 1
end
