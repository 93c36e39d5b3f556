-- What the games that ../generator prints are made of.

local kit = { level = 1 }

kit.Counter = {}
kit.Counter.__index = kit.Counter

function kit.Counter.new(value)
  return setmetatable({ value = value % 1000 }, kit.Counter)
end

function kit.Counter:bump(by)
  self.value = (self.value + by) % 1000
  return self.value
end

function kit.Counter.__add(first, second)
  return kit.Counter.new(first.value + second.value)
end

local total = 0

function kit.count(by)
  total = (total + by) % 1000
  return total
end

function kit.sequence(step)
  return coroutine.wrap(function()
    for value = 0, math.huge, step do
      coroutine.yield(value % 100)
    end
  end)
end

function kit.sum(t)
  local sum = 0
  for _, value in pairs(t) do
    sum = sum + (type(value) == "number" and value or 1)
  end
  return sum
end

function kit.describe(t)
  return ("%d %d %s %s"):format(#t, kit.sum(t), t.link == t, t.link and kit.sum(t.link))
end

--- Up to a size at which snapshots share a table's contents.
function kit.push(t, value)
  for _ = 1, #t < 200 and value % 40 or 0 do
    t[#t + 1] = value % 1000
  end
end

function kit.call(hook, ...)
  return hook and hook(...) or 0
end

local timers = {}

--- Cancels the oldest of too many.
function kit.keep(timer)
  timers[#timers + 1] = timer
  if #timers > 6 then
    print(timers[1].pending)
    table.remove(timers, 1):cancel()
  end
end

function kit.pass(...)
  cairn.wait_ticks()
  return ...
end

function kit.slow_range(last)
  local value = 0
  return function()
    cairn.wait_ticks()
    value = value + 1
    return value <= last and value or nil
  end
end

local function wait_and_count()
  cairn.wait_ticks()
  return kit.count(1)
end

local function wait_and_compare()
  return wait_and_count() % 2 == 0
end

kit.slow = setmetatable({ fixed = 1 }, {
  __index = wait_and_count,
  __newindex = wait_and_count,
  __add = wait_and_count,
  __call = wait_and_count,
  __lt = wait_and_compare,
  __le = wait_and_compare,
})

kit.Thing = cairn.part("Thing", { size = 0, held = {}, action = cairn.field { type = "any" } })

function kit.Thing:on_poke(amount)
  self.size = (self.size + amount + (self.action and self.action() or 0)) % 1000
end

function kit.Thing:on_collision_enter()
  kit.count(7)
end

function kit.Thing:shutdown()
  kit.level = (kit.level + self.size) % 1000
end

local things = {}

function kit.replace(old, size)
  if old and old.alive and size % 3 ~= 0 then
    return old
  end
  things[#things + 1] = cairn.spawn {
    position = vec3(size % 2, 1 + size % 3, 0),
    Thing = { size = size % 1000 },
    Body = size % 2 == 0 and {} or nil,
  }
  local new = things[#things]
  if #things > 4 then
    table.remove(things, 1):destroy()
  end
  return new
end

function kit.size_of(thing)
  return thing.alive and thing.Thing.size + kit.sum(thing.Thing.held) or 0
end

function kit.owner(thing)
  return thing.alive and thing.Thing or things[#things]
end

function kit.poke(thing, amount, held)
  if thing.alive then
    thing:send("poke", amount)
    thing.Thing.held = held
    thing.Thing.action = function()
      amount = (amount + 1) % 10
      return amount
    end
  end
end

cairn.spawn { position = vec3(0, -0.5, 0), scale = vec3(9, 1, 9), Body = { motion = "static" } }

return kit
