--- Shows what the buttons do, on the device that was used last, and where a throw would go.
local Guide = cairn.part("Guide", { device = cairn.field { type = "enum", values = { "keyboard", "gamepad" } } })

local BUTTONS = {
  keyboard = { use = "E", throw = "Click", whistle = "Q", rest = "W A S D\tRun\nMouse\tLook\nSpace\tJump\nEsc\tPause" },
  gamepad = {
    use = "X",
    throw = "RT",
    whistle = "Y",
    rest = "Left stick\tRun\nRight stick\tLook\nA\tJump\nStart\tPause",
  },
}
local DEEDS = {
  pick_up = "Pick up the stone",
  put_down = "Put down",
  heave = "Heave",
  take_torch = "Take a torch",
  light = "Light the beacon",
}

function Guide:update()
  local control = cairn.input.pressed_control
  if control then
    self.device = control:find("gamepad") and "gamepad" or "keyboard"
  end
end

--- Dots along a stone's flight, as far as the first thing that it would hit.
---@param from vec3
---@param velocity vec3
local function draw_arc(from, velocity)
  local camera, last = assert(cairn.camera).Camera, from
  for step = 1, 36 do
    local seconds = step * 0.06
    local point = from + velocity * seconds + cairn.physics.gravity * (seconds * seconds / 2)
    local hit = cairn.physics.raycast(last, point - last, point:distance(last), { layers = { "default", "props" } })
    local pixel = camera:to_screen(hit and hit.point or point)
    if pixel then
      cairn.draw.circle(pixel, (hit and 9 or 3) * cairn.ui.scale, { color = "#fff6e6d0", width = hit and 3 or nil })
    end
    if hit then
      return
    end
    last = point
  end
end

function Guide:frame_update()
  if not self.entity.visible then
    return
  end
  local buttons, hands = BUTTONS[self.device], cairn.find("keeper").Hands
  cairn.find("controls").Text.text = buttons.rest
  cairn.find("whistle").Text.text = ("[%s]  Whistle"):format(buttons.whistle)

  local deed = hands:offer()
  local text = deed and ("[%s]  %s"):format(buttons.use, DEEDS[deed]) or ""
  if hands.stone then
    text = ("[%s]  Throw      %s"):format(buttons.throw, text)
    draw_arc(hands:aim())
  end
  local prompt = assert(cairn.find("prompt"))
  prompt.Text.text, prompt.visible = text, deed ~= nil
end
