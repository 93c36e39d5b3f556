local nature = require("land.nature")

--- Spawns a loose stone.
---@param parent Entity
---@param position vec3
---@param velocity? vec3
---@return Entity
return function(parent, position, velocity)
  local shade = 0.45 + 0.45 * math.random()
  local stone = cairn.spawn {
    parent = parent,
    position = position,
    rotation = quat.euler(0, 2 * math.pi * math.random()),
    Stone = {},
    Model = { asset = nature.stone, tint = { shade, shade * (0.9 + 0.1 * math.random()), shade * 0.9 } },
  }
  stone.Stone:let_go(velocity or vec3.zero)
  return stone
end
