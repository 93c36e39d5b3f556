-- Defines the entities and variables that the manual's samples assume. It runs before each, as a part file.
local ground = cairn.spawn { position = vec3(0, -1, 0), Body = { motion = "static" } }

hero = cairn.spawn {
  Model = { asset = "game:fox" },
  Animator = {
    parameters = { speed = 0, jump = false },
    layers = { { name = "arms" }, { name = "breath", mode = "add" } },
  },
}
animator = hero.Animator
crate = cairn.spawn { position = vec3(40, 0, 0), Body = {} }
terrain = cairn.spawn({
  position = vec3(0, -900, 0),
  Terrain = { heightmap = cairn.heightmap.new { width = 33, height = 33 }, scatter = { { model = "core:cone" } } },
}).Terrain
for _, name in ipairs { "player", "handle", "enemy", "guard", "knight", "gun", "ship", "bomb", "entity" } do
  _G[name] = cairn.spawn { position = vec3(0, 5, 0) }
end
cairn.spawn { name = "door" }
cairn.spawn { Camera = {}, position = vec3(0, 0, 30) }
hit = { entity = ground, point = vec3.zero, normal = vec3.up }
from, to, here, velocity, inputs = vec3.zero, vec3.one, vec3.zero, vec3.right, {}

--- Declares a part type that a sample writes methods for, but does not declare.
function declare_part(name)
  return cairn.part(name, { startled = true, share = 0.5, points = 100 })
end

local Owner = cairn.part("Owner")
function Owner:fire() end
self = cairn.spawn({ Owner = {} }).Owner
