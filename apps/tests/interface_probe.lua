-- Added to a copy of the interface example, to print what the window test's keys and clicks have done.
local Probe = cairn.part("Probe", { clicks = 0 }, { real_time = true })

local WIDGETS = {
  ["open settings"] = "Button",
  ["select all"] = "Button",
  ["quit"] = "Button",
  ["fov"] = "Slider",
  ["bind rally"] = "BindingField",
}
local said = {}

local function say(subject, state)
  if said[subject] ~= state then
    said[subject] = state
    print(subject .. ": " .. state)
  end
end

function Probe:late_update()
  self.clicks = self.clicks + (cairn.input.pressed("mouse_left") and 1 or 0)
  if cairn.input.pressed("f2") then
    cairn.window.resize(500, 620)
  end
  for name, part in pairs(WIDGETS) do
    local rect = cairn.find(name)[part].rect
    if rect then
      say("at " .. name, ("%d %d"):format(rect.position.x + rect.size.x - 20, rect.position.y + rect.size.y / 2))
    end
  end
  say("game's clicks", self.clicks)
  say("greeting", cairn.find("greeting").Text.text)
  say("fov", cairn.camera.Camera.fov_degrees)
  say("rally", table.concat(cairn.input.bindings("rally"), " "))
  say("count", cairn.find("count").Text.text)
  say("size", tostring(cairn.window.size))
  say("page", cairn.find("menus").Menus.page)
end

cairn.spawn { Probe = {} }
