-- The game of ../3.save and ../3.replay. Neither file is ever made again.
local Bag = cairn.part("Bag", { things = {} })

local Counter = {}
Counter.__index = Counter

function Counter:next()
  self.count = self.count + 1
  return self.count
end

local counter, words = setmetatable({ count = 0 }, Counter), ("one two three"):gmatch("%a+")
local hud = cairn.spawn { local_only = true, name = "hud", Text = {} }
local bag = cairn.spawn({ Bag = {}, Model = { material = cairn.material.new { roughness = 0.25 } } }).Bag
local squares = coroutine.wrap(function()
  for number = 1, 9 do
    coroutine.yield(number * number)
  end
end)

cairn.start(function()
  local beats, tint = 0, bag.entity.Model.tint
  cairn.every(0.1, function()
    beats = beats + 1
  end)
  bag.things = { counter = counter, turn = quat.identity, matrix = mat4.identity, hud = { hud } }
  bag.things.all = bag.things
  for key, place in pairs { a = vec3(1), b = vec3(2), c = vec3(3) } do
    local _, passed = pcall(function(...)
      cairn.wait(0.5)
      return ...
    end, key)
    tint[1] = place.x
    print(passed, beats, words(), squares(), bag.things.all.counter:next(), counter.count, bag.entity.Model.tint[1])
    hud.Text.text = key
    if key == "a" then
      cairn.save("3")
    end
  end
end)

function Bag:on_load()
  print(cairn.material.get(self.entity.Model.material).roughness, self.things.hud[1] == cairn.find("hud"))
end
