local wait = cairn.wait_ticks

test("particles are emitted, counted and cleared from Lua", function()
  local sparks = cairn.spawn({ Particles = { limit = 50 } }).Particles
  sparks:emit(20, { position = vec3(1, 2, 3), direction = vec3.up })
  equal(sparks.count, 20)
  sparks:emit(2 ^ 31 - 1)
  equal(sparks.count, 50)
  sparks:clear()
  sparks.rate = 60
  sparks.variation.speed = 0.5
  wait()
  local before = sparks.count
  wait(10)
  equal(sparks.count, before + 10)
  equal(sparks.variation.speed, 0.5)
end)

test("mistakes with particles are errors at their line", function()
  local sparks = cairn.spawn({ Particles = {} }).Particles
  fails("count: must be at least 0", sparks.emit, sparks, -1)
  fails("must be finite", sparks.emit, sparks, 1, { position = vec3(0 / 0, 0, 0) })
  fails("size_over_life[2]: must be at least 0", function()
    sparks.size_over_life = { 1, -1 }
  end)
  equal(#sparks.size_over_life, 0)
  sparks.entity:destroy()
  wait(2)
  fails("destroyed", sparks.emit, sparks, 1)
end)

test("an emitter may be removed, added again, cloned and fed while it is being destroyed", function()
  local Feeder = cairn.part("Feeder", { other = cairn.field { type = "entity" } })
  function Feeder:shutdown()
    self.other.Particles:emit(5)
  end
  local Chain = cairn.part("Chain", { link = cairn.field { type = "entity" } })
  function Chain:shutdown()
    self.link:destroy()
  end
  wait()
  local first = cairn.spawn { Particles = { burst = 3 } }
  first:remove_part("Particles")
  first:add_part("Particles", { burst = 4 })
  local copy = first:clone()
  -- The feeder is shut down after the first's Particles.
  first:add_part("Chain", { link = cairn.spawn { Feeder = { other = first } } })
  wait()
  equal(first.Particles.count, 4)
  first:destroy()
  wait(2)
  equal(copy.Particles.count, 4)
end)
