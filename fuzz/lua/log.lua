-- The part that the stored save holds. For new saves it adds a named timer, a tween, a texture and a material.
local Log = cairn.part("Log", {
  count = 0,
  words = "none",
  place = vec3.zero,
  ball = cairn.field { type = "entity" },
  seen = cairn.field { type = "list", of = "number" },
  made = cairn.field { type = "map", of = "any" },
  rang = false,
})

function Log:init()
  self.ball, self.seen = self.entity, { 4, 5 }
  self.made = {
    texture = cairn.texture.new { width = 1, height = 1 },
    material = cairn.material.new { roughness = 0.5 },
    turn = quat.identity,
  }
  cairn.every(0.05, self, "ring")
  cairn.tween(self, { place = vec3(0, 8, 0) }, 1, { loop = "ping_pong", done = "ring" })
end

function Log:update()
  self.count = self.count + #self.seen
end

function Log:on_net_message(player, value)
  self.made[player] = value
end

function Log:ring()
  self.rang = true
end
