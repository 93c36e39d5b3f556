--- Handles the keys. It runs while the game is paused.
local Desk = cairn.part("Desk", {}, { real_time = true })

local input, sound = cairn.input, cairn.sound

local function click()
  sound.play("game:click", { bus = "interface", volume = 0.4 })
end

local function strike()
  -- A gamepad has no pointer, and mouse-look hides it: both aim at the centre of the picture.
  local has_pointer = input.down("mouse_left") and not input.relative_mouse
  local ray = assert(cairn.camera).Camera:ray(has_pointer and input.mouse_position or cairn.window.size / 2)
  local hit = cairn.physics.raycast(ray.origin, ray.direction, 100)
  if hit and hit.entity:send("strike") == 0 then
    sound.play("game:knock", { position = hit.point, radius = 5 })
  end
end

local function drop()
  local size = 0.3 + 0.3 * math.random()
  cairn.spawn {
    position = vec3(-6 + 5 * math.random(), 5 + 2 * math.random(), -0.4 + 0.8 * math.random()),
    scale = vec3(size),
    Model = { asset = "core:sphere", material = { color = "#c89058", roughness = 0.5 } },
    Body = { shapes = { { type = "sphere" } }, restitution = 0.6 },
    Ball = { pitch = 0.5 / size },
  }
end

function Desk:update()
  if input.pressed("strike") then
    strike()
  end
  for _ = 1, input.pressed("drop") and 4 or 0 do
    drop()
  end
  if input.pressed("slow") then
    cairn.time.scale = cairn.time.scale == 1 and 0.4 or 1
    click()
  end
  if input.pressed("pause") then
    cairn.time.paused = not cairn.time.paused
    click()
  end
  if input.pressed("quit") then
    cairn.quit()
  end
end
