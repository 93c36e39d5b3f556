local props = require("props")

local Playground = cairn.part("Playground", {
  counter = cairn.field { type = "entity", doc = "Whose Text shows the number of bodies." },
  most_props = cairn.field { default = 600, doc = "Past this many, the oldest go." },
  launch_speed = cairn.field { default = 38, unit = "m/s" },
})

local input = cairn.input

function Playground:init()
  self:reset()
end

--- Builds the opening scene, with a shower of props already falling.
function Playground:reset()
  for _, prop in ipairs(cairn.find_all("Prop")) do
    prop:destroy()
  end
  props.pyramid(vec3(1, 0, -6), 6)
  for index = 1, 60 do
    props.single(props.TYPES[index % #props.TYPES + 1], props.sky(2 + index * 0.7))
  end
  for index = 1, 6 do
    props.compound(props.sky(index * 6))
  end
end

--- Whether a held key should drop something now: at once, and then every few ticks.
---@param action string
---@param ticks integer
---@return boolean
local function repeats(action, ticks)
  return input.pressed(action) or (input.down(action) and cairn.time.tick % ticks == 0)
end

function Playground:launch()
  local camera = assert(cairn.camera)
  -- A gamepad has no pointer, and mouse-look hides it: both aim at the centre of the picture.
  local has_pointer = input.down("mouse_left") and not input.relative_mouse
  local ray = camera.Camera:ray(has_pointer and input.mouse_position or cairn.window.size / 2)
  props.cannonball(ray.origin + ray.direction * 2, ray.direction * self.launch_speed)
end

function Playground:update()
  for _, type in ipairs(props.TYPES) do
    for _ = 1, repeats(type, 12) and 5 or 0 do
      props.single(type, props.sky(13))
    end
  end
  if repeats("compound", 12) then
    props.compound(props.sky(13))
  end
  if input.pressed("launch") then
    self:launch()
  end
  if input.pressed("reset") then
    self:reset()
  end
  if input.pressed("quit") then
    cairn.quit()
  end

  local all = cairn.find_all("Prop")
  for index = 1, #all - self.most_props do
    all[index]:destroy()
  end
  self.counter.Text.text = math.min(#all, self.most_props) .. " bodies"
end
