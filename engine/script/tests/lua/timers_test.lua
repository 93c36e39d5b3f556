local wait = cairn.wait_ticks

test("timers fire on whole ticks, in the order that they were started", function()
  local log = {}
  local function note(word)
    return function()
      log[#log + 1] = word .. cairn.time.tick
    end
  end
  local every = cairn.every(2 / 60, note("e"))
  local once = cairn.after(0.1, note("a"))
  cairn.after(0, note("z"))
  cairn.after(0.04, note("r"))
  cairn.after(0.05, note("never")):cancel()
  assert(once.pending)
  wait(7)
  every:cancel()
  wait(5)
  listed(log, "z1 e2 r3 e4 e6 a6")
  assert(not once.pending and not every.pending)
  near(cairn.time.seconds, 0.2)
end)

test("timers and coroutines end with their owners", function()
  local Gun = cairn.part("Gun")
  local shots = 0
  function Gun.fire()
    shots = shots + 1
  end
  local first, second = cairn.spawn { Gun = {} }, cairn.spawn { Gun = {} }
  cairn.every(0, first.Gun, "fire")
  cairn.every(0, second, Gun.fire)
  cairn.start(first.Gun, function(gun)
    while true do
      wait()
      gun:fire()
    end
  end)
  wait(2)
  local so_far = shots
  equal(so_far, 5)
  first:remove_part("Gun")
  first:add_part("Gun")
  second:destroy()
  wait(3)
  equal(shots, so_far)
  fails("Gun has no method 'fier'", cairn.after, 1, first.Gun, "fier")
end)

test("a coroutine runs at once, waits, and can be cancelled", function()
  local log = {}
  local task = cairn.start(function(word)
    log[#log + 1] = word .. cairn.time.tick
    cairn.wait(0.5)
    log[#log + 1] = cairn.time.tick
    coroutine.yield()
    log[#log + 1] = cairn.time.tick
    cairn.wait_ticks(10)
    log[#log + 1] = "late"
  end, "start")
  wait(35)
  task:cancel()
  wait(20)
  listed(log, "start0 30 31")
end)

test("wrong waits are errors", function()
  fails("must be finite and at least 0", cairn.after, 0 / 0, print)
  fails("expected a function", cairn.after, 1, "name")
  fails("passes no arguments on", cairn.after, 1, print, "late")
  cairn.part("Sleeper").init = function()
    cairn.wait(1)
  end
  fails("only inside a function that was given to cairn.start", cairn.spawn, { Sleeper = {} })
end)

test("a message's handler cannot suspend its sender", function()
  cairn.part("Sleeper").on_poke = function()
    cairn.wait(1)
  end
  local sleeper = cairn.spawn { Sleeper = {} }
  fails("not in a callback or a handler", sleeper.send, sleeper, "poke")
  wait()
  equal(cairn.time.tick, 1)
end)

test("coroutines that start themselves without end are an error", function()
  local function restart()
    cairn.start(restart)
  end
  local function rewrap()
    coroutine.wrap(rewrap)()
  end
  fails("coroutines are nested 100 deep", restart)
  fails("coroutines are nested 100 deep", rewrap)
  equal(coroutine.wrap(coroutine.yield)(5), 5)
  wait()
end)

test("a removed part cannot own a timer", function()
  local crate = cairn.spawn { Body = {} }
  local body = crate.Body
  crate:remove_part("Body")
  fails("this Body was removed", cairn.after, 0, body, "apply_force")
end)

local Slide = cairn.part("Slide", { x = 0, y = 0, arrivals = 0 })

function Slide:on_arrive()
  self.arrivals = self.arrivals + 1
end

test("a tween that another is queued behind reaches its goal, between two ticks too", function()
  local slide = cairn.spawn({ Slide = {} }).Slide
  cairn.tween(slide, { x = 10 }, 7.5 / 60, { ease = "linear", done = "arrive" })
  cairn.tween(slide, { x = 0 }, 10 / 60, { ease = "linear", delay = 7.5 / 60 })
  -- Timers come before tweens in a tick, so these have had ten steps.
  wait(11)
  equal(slide.arrivals, 1)
  near(slide.x, 7.5)
end)

test("a tween of two fields is done whichever of them is cancelled or taken over", function()
  for _, field in ipairs { "x", "y" } do
    local cancelled, taken = cairn.spawn({ Slide = {} }).Slide, cairn.spawn({ Slide = {} }).Slide
    cairn.tween(cancelled, { x = 1, y = 1 }, 0.1, { done = "arrive" })
    cairn.tween(taken, { x = 1, y = 1 }, 0.1, { done = "arrive" })
    wait(2)
    cairn.cancel(cancelled, field)
    cairn.tween(taken, { [field] = 5 }, 1)
    wait(10)
    listed({ cancelled.arrivals, taken.arrivals }, "1 1")
  end
end)
