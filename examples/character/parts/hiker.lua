--- Animates the figure to match its Character, counts the score, and handles the other keys.
local Hiker = cairn.part("Hiker", { score = cairn.field { type = "entity" }, gems = 0 })

local input = cairn.input

function Hiker:init()
  self:show_score()
end

function Hiker:show_score()
  local left = #cairn.find_all("Gem")
  self.score.Text.text = left > 0 and ("Gems: %d of %d"):format(self.gems, self.gems + left) or "You have every gem!"
end

function Hiker:on_gem()
  self.gems = self.gems + 1
  self:show_score()
  assert(self.entity:find("figure")).Animator:play("Wave", { layer = "greeting", loop = false, fade = 0.2 })
end

---@param dt number
function Hiker:update(dt)
  local character, figure = self.entity.Character, assert(self.entity:find("figure"))
  local speed = ((character.velocity - character.ground_velocity) * vec3(1, 0, 1)):length()
  figure.Animator:set("speed", character.grounded and speed or 4)
  -- The model has no jump or crouch clip: its pose is frozen in the air, and it is squashed to crouch.
  figure.Animator.speed = character.grounded and math.max(1, speed / 5) or 0.2
  figure.scale = figure.scale:lerp(vec3(1, character.current_height / character.height, 1), 1 - math.exp(-18 * dt))

  if self.entity.position:length() > 60 then
    self.entity:teleport(vec3(0, 1, 10))
  end
  if input.pressed("view") then
    local camera = assert(cairn.camera).PlayerCamera
    camera.first_person = not camera.first_person
  end
  if input.pressed("colliders") then
    cairn.debug.colliders = not cairn.debug.colliders
  end
  if input.pressed("quit") then
    cairn.quit()
  end
end
