local function clock(name, options)
  local Clock = cairn.part(name, { seconds = 0, updates = 0, rings = 0 }, options)
  function Clock:update(dt)
    self.seconds, self.updates = self.seconds + dt, self.updates + 1
  end
  function Clock:on_ring()
    self.rings = self.rings + 1
  end
end
clock("Clock")
clock("WallClock", { real_time = true })

local Bag = cairn.part("Bag", {
  gold = 0,
  label = "",
  friend = cairn.field { type = "entity" },
  things = {},
  anything = cairn.field { type = "any" },
  heard = cairn.field { type = "list", of = "string", saved = false },
  level = cairn.field { type = "integer", range = { 0, 10 } },
})

for _, callback in ipairs { "init", "on_load", "on_saved", "on_save_failed", "on_load_failed" } do
  Bag[callback] = function(self)
    table.insert(self.heard, callback)
  end
end

shutdowns = 0
function Bag:shutdown()
  shutdowns = shutdowns + 1
end

local Walker = cairn.part("Walker", { jumps = 0 })

function Walker:update(dt)
  self.entity:translate(vec3(cairn.input.axis("right") * dt, math.random() * dt, 0))
  self.jumps = self.jumps + (cairn.input.pressed("jump") and 1 or 0)
end

function fails(words, body, ...)
  local succeeded, problem = pcall(body, ...)
  assert(not succeeded and problem:find(words, 1, true), problem or "no error")
end
