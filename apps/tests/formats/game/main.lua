-- The game of ../1.replay, which printed ../1.txt, and of ../1.save. Neither file is ever made again.
local Log = cairn.part("Log", {
  count = 0,
  words = "none",
  place = vec3.zero,
  ball = cairn.field { type = "entity" },
  seen = cairn.field { type = "list", of = "number" },
  rang = false,
})

function Log:update()
  local input, tick = cairn.input, cairn.time.tick
  self.count = self.count + 1
  if input.pressed_control and tick <= 150 then
    print(tick, input.pressed_control, input.down("jump"), input.mouse_position, input.axis("gamepad_left_x"))
  end
  if tick == 100 then
    self.words, self.place, self.seen = "héllo", vec3(1, 2, 3), { 4, 5 }
    self.ball.Body.velocity = vec3(3, 0, 0)
    cairn.after(1, self, "ring")
    cairn.tween(self.entity, { position = vec3(0, 8, 0) }, 1)
    cairn.find("walker").Agent:go_to(vec3(2, 0, 20))
    cairn.find("land").Terrain:raise(vec3(100, 0, 0), 4, 2)
    cairn.save("1", { level = 2 })
  elseif tick == 220 then
    assert(self.rang and self.entity.position == vec3(0, 8, 0) and self.ball.position.x > 5.9)
    assert(cairn.find("walker").Agent.status == "arrived" and cairn.find("hero").Character.grounded)
    assert(cairn.find("weight").position.y > 3.9)
    print("all has gone on")
  end
end

function Log:ring()
  self.rang = true
end

function Log:on_load()
  assert(cairn.time.tick == 100 and self.count == 100 and self.words == "héllo" and not self.rang)
  assert(self.place == vec3(1, 2, 3) and self.seen[2] == 5 and cairn.list_saves()[1].info.level == 2)
  assert(self.ball.name == "ball" and self.ball:has_tag("round") and self.ball.Body.velocity.x == 3)
  assert(math.abs(cairn.find("land").Terrain:height_at(100, 0) - 2) < 0.01)
  assert(cairn.mesh.bounds(self.ball.Model.asset).max == vec3(1, 1, 0))
  assert(cairn.find("spray").Particles.rate == 60 and cairn.find("name").TextField.value == "Ann")
  print("all is as it was saved")
end

local ball = cairn.spawn {
  name = "ball",
  tags = { "round" },
  position = vec3(0, 50, 0),
  Model = { asset = cairn.mesh.new { positions = { vec3.zero, vec3(1, 0, 0), vec3(0, 1, 0) } } },
  Body = { gravity_scale = 0 },
}
cairn.spawn { Log = { ball = ball } }
cairn.spawn { position = vec3(0, 0, 20), NavGrid = { map = { "....." } } }
cairn.spawn { name = "walker", position = vec3(-2, 0, 20), Agent = { speed = 4 } }
cairn.spawn {
  name = "land",
  position = vec3(100, 0, 0),
  Terrain = { heightmap = cairn.heightmap.new { width = 17, height = 17 } },
}
cairn.spawn { name = "hero", position = vec3(106, 1, 6), Character = {} }
cairn.spawn { name = "weight", position = vec3(1, 5, -9), Body = {}, Joint = { type = "ball", anchor = vec3(-1, 0, 0) } }
cairn.spawn { name = "spray", Particles = { rate = 60 } }
cairn.spawn { name = "name", visible = false, TextField = { value = "Ann" } }
