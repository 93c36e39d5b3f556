-- A game whose save has every kind of Lua value, and coroutines that wait in every kind of frame. Each of its loops
-- both waits and counts, so that no one forged value can make it hang.
local Box = cairn.part("Box", { size = 1, held = {}, label = "box" })

local red = cairn.material.new { color = { 1, 0, 0 } }
local box =
  cairn.spawn { name = "box", Box = { held = { 1, math.random() } }, Model = { material = red }, children = { {} } }
local lamp = cairn.spawn { local_only = true, Box = {} }
local count, words = 0, ("a b c d e f g h i j k l"):gmatch("%a")
cairn.session.kept = { cairn.stored("kept") }
local things = { box, box.Box, box.Model, lamp, lamp.Box, vec3(1), quat.identity, mat4.identity, cairn.session.kept }
things.self, things.view = things, box.Model.tint

local function pause(...)
  cairn.wait_ticks()
  count = count + 1
  return count, ...
end

local slow = setmetatable({}, { __index = pause, __newindex = pause, __lt = pause, __add = pause })
local numbers = coroutine.wrap(function()
  for _ = 1, 100 do
    coroutine.yield(count)
  end
end)

for _, body in ipairs {
  function()
    local shared = 0
    box.Box.held.get = function()
      return shared
    end
    for step = 1, 100 do
      shared = shared + step + pause()
    end
  end,
  function(...)
    for _ = 1, 100 do
      -- A forged `pause` may be this very function, so it waits before it calls that.
      pcall(xpcall, function(...)
        cairn.wait_ticks()
        pause(...)
      end, print, ...)
      pause(...)
    end
  end,
  function()
    for key, value in pairs(things) do
      print(key, value, { pause(1, 2) })
    end
  end,
  function()
    for _ = 1, 100 do
      if slow < slow then
        slow.key = slow.key + (slow + 1)
      end
    end
  end,
} do
  cairn.start(box.Box, body, "more")
  cairn.after(0.03, function()
    cairn.start(body)
  end)
end

cairn.every(0.02, box, function()
  print(numbers(), words(), things.view[1], box.Box.held.get())
end)

function Box:update()
  self.size = self.size + count
end
