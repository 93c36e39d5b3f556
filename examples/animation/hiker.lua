-- The description of a hiker. tools/blender/make_hiker.py makes its model.

local STICK = {
  Socket = { joint = "Hand.R", position = vec3(0, 0.05, -0.2), rotation = quat.euler(math.pi / 2, 0) },
  scale = vec3(0.035, 1.6, 0.035),
  Model = { asset = "core:cylinder", material = { color = "#8a6238" } },
}

---@param position vec3
---@param parts table<string, table> More parts for its root.
---@return Entity
return function(position, parts)
  local description = {
    position = position,
    Model = { asset = "game:hiker" },
    Animator = {
      clip = "move",
      parameters = { speed = 0 },
      states = {
        -- Each clip is placed at the speed in m/s that it was animated for.
        move = {
          x = "speed",
          blend = { { clip = "Idle", x = 0, sync = false }, { clip = "Walk", x = 1.2 }, { clip = "Run", x = 4 } },
        },
      },
      layers = { { name = "greeting", mask = { "Shoulder.L", "Neck" } } },
    },
    children = { STICK },
  }
  for name, fields in pairs(parts) do
    description[name] = fields
  end
  return cairn.spawn(description)
end
