local function keys_of(iterate, t, start)
  local keys = {}
  for key in iterate, t, start do
    keys[#keys + 1] = key
  end
  return keys
end

test("pairs and next go by numbers, strings, booleans and age", function()
  local old, young = cairn.spawn { name = "old" }, cairn.spawn { name = "young" }
  local t = { 0, 0, b = 0, a = 0, [young] = 0, [true] = 0, [old] = 0, [false] = 0 }
  listed(keys_of(pairs(t)), "1 2 a b false true old young")
  t[-0.5], t.B = false, vec3.zero
  listed(keys_of(pairs(t)), "-0.5 1 2 B a b false true old young")
  listed(keys_of(next, t), "-0.5 1 2 B a b false true old young")
  equal(next {}, nil)
end)

test("pairs and next agree with sorting while a table grows and shrinks", function()
  local t = {}
  for round = 1, 400 do
    for _ = 1, 3 do
      t["k" .. math.random(10, 60)] = math.random(400) > round or nil
    end
    local expected = {}
    for number = 10, 60 do
      expected[#expected + 1] = t["k" .. number] and "k" .. number or nil
    end
    listed(keys_of(round % 2 == 0 and next or pairs(t), t), table.concat(expected, " "))
  end
end)

test("keys may be removed during a walk", function()
  for _, size in ipairs { 6, 600 } do
    for _, use_next in ipairs { false, true } do
      local t, visits = {}, 0
      for index = 1, size do
        t[index] = true
      end
      for key in use_next and next or pairs(t), t do
        t[key], t[key + 1], visits = nil, nil, visits + 1
      end
      equal(visits, size / 2)
      equal(next(t), nil)
    end
  end
end)

test("what would differ between runs is refused or hidden", function()
  fails("a table with a table as a key has no order", pairs, { [{}] = 1 })
  fails("a table with a vec3 as a key", next, { [vec3.one] = 1 })
  fails("weak tables", setmetatable, {}, { __mode = "k" })
  fails("address", string.format, "%p", {})
  for _, name in ipairs { "io", "ffi", "collectgarbage", "newproxy" } do
    fails("games have no '" .. name, function()
      return _G[name]
    end)
  end
  fails("there is no module 'ffi'", require, "ffi")
  assert(os.execute == nil and string.dump == nil and jit == nil and load("\27LJ") == nil)
  equal(load("return vec3.one.x")(), 1)
  equal(tostring {} .. ("%s %d%% %s"):format(print, 5, vec3.zero), "tablefunction 5% vec3(0, 0, 0)")
end)

test("random numbers repeat with the seed and cover their range", function()
  math.randomseed(1234567)
  -- The top 53 bits of SplitMix64's first output for this seed, 6457827717110365317.
  near(math.random(), 6457827717110365317 / 2 ^ 64, 1e-15)
  local counts = { [-1] = 0, [0] = 0, [1] = 0 }
  for _ = 1, 3000 do
    local number = math.random(-1, 1)
    counts[number] = counts[number] + 1
  end
  for _, count in pairs(counts) do
    near(count, 1000, 100)
  end
  fails("no choice", math.random, 0)
end)

test("a square is a product, compiled or not", function()
  for _ = 1, 20000 do
    local x = math.random() * 100
    assert(x ^ 2 == x * x)
  end
end)

test("a cursor held across ticks sees new keys, whatever frames do", function()
  local t = {}
  for key = 10, 200, 10 do
    t[key] = true
  end
  local cursor = next(t, (next(t)))
  t[25] = true
  cairn.wait_ticks()
  equal(next(t, cursor), 25)
end)

test("a frame cannot change a table in a persistent field", function()
  local Counter = cairn.part("Counter", { counts = { frames = 0 } })
  function Counter:frame_update()
    self.counts.frames = self.counts.frames + 1
  end
  local counter = cairn.spawn { Counter = {} }
  cairn.wait_ticks(3)
  equal(counter.Counter.counts.frames, 0)
end)
