local effects = require("effects")
local ground = require("land.ground")
local plan = require("land.plan")

--- The player's figure. A PlayerController moves it; this part adds the animation and sound.
local Keeper = cairn.part("Keeper", {})

local LEVEL = vec3(1, 0, 1)
--- The speed that the Run clip was made for, in m/s.
local RUN = 4

function Keeper:update()
  local character, animator = self.entity.Character, self.entity.Animator
  local grounded, speed = character.grounded, (character.velocity * LEVEL):length()
  -- In the air the pose is frozen.
  animator:set("speed", grounded and speed or RUN)
  animator.speed = grounded and math.max(1, speed / RUN) or 0.2
end

--- The footstep events are declared in assets.json.
function Keeper:on_animation_event()
  if self.entity.Character.grounded then
    cairn.sound.play("game:step", { volume = 0.2, pitch = 0.85 + 0.3 * math.random() })
  end
end

function Keeper:on_sink()
  effects.splash(self.entity.position, 1)
  self.entity:teleport(ground.at(plan.start))
  cairn.broadcast("news", "The tide washes you back to camp")
end

function Keeper:on_beacon_lit()
  self.entity.Animator:play("Cheer")
end

function Keeper:on_game_over()
  for _, name in ipairs { "PlayerController", "Hands", "Whistle", "Listener" } do
    self.entity:remove_part(name)
  end
end
