-- The figure is that of engine/testing/test_rig.hpp.
local wait = cairn.wait_ticks
local CLOSE = 1e-4

local heard = {}
local Ear = cairn.part("Ear")

function Ear:on_animation_event(name)
  heard[#heard + 1] = name
end

function Ear:on_animation_end(clip, layer)
  heard[#heard + 1] = "end:" .. clip .. ":" .. tostring(layer)
end

--- Spawned inside a tick, as all later changes are made: each `wait(n)` is then n steps.
local function figure(fields, more)
  wait()
  local description = more or {}
  description.Model, description.Animator, description.Ear = { asset = "game:figure" }, fields, {}
  return cairn.spawn(description).Animator
end

local function leg(animator)
  return animator:joint_position("Leg")
end

local MOVE = {
  x = "speed",
  blend = { { clip = "Idle", x = 0, sync = false }, { clip = "Walk", x = 1 }, { clip = "Run", x = 3 } },
}

test("a clip plays, loops, pauses, seeks and runs backwards", function()
  local animator = figure { clip = "Walk" }
  wait(75)
  near(leg(animator), vec3(0, 0, 0.25), CLOSE)
  animator.speed = 0
  wait(5)
  near(animator.time, 0.25)
  animator:seek(0.9)
  near(leg(animator).z, 0.9, CLOSE)
  animator.speed = -2
  wait(30)
  near(animator.time, 0.9)
  equal(animator:duration("Run"), 0.5)
end)

test("a clip that does not loop ends once and stays there until it is restarted", function()
  local animator = figure {}
  for _ = 1, 90 do
    animator:play("Wave", { loop = false })
    wait()
  end
  listed(heard, "done end:Wave:nil")
  equal(animator.finished, true)
  near(animator:joint_position("Hand"), vec3(0, 8.5, 0), CLOSE)
  animator:play("Wave", { restart = true, fade = 0 })
  wait(20)
  near(animator:joint_position("Hand"), vec3(7 * math.cos(math.pi / 6), 5, 0), CLOSE)
end)

test("a cross-fade is half way at half its time and takes the short arc", function()
  local animator = figure { clip = "Left" }
  animator:play("Right", { fade = 1 })
  wait(30)
  near(animator:joint_position("Face"), vec3(0, 2, 1), CLOSE)
  wait(30)
  equal(#animator._tracks, 1)
  animator:stop { fade = 0.1 }
  wait(6)
  near(animator:joint_position("Face"), vec3(0, 2, -1), CLOSE)
  equal(#animator._tracks, 0)
end)

test("fades that are interrupted again and again never pop", function()
  local animator = figure { clip = "Walk", speed = 0 }
  local before, largest = leg(animator), 0
  for tick = 1, 300 do
    if tick < 100 or tick % 7 == 0 then
      animator:play(({ "Walk", "Run", "Wave" })[tick % 3 + 1], { fade = 0.5 })
    end
    wait()
    largest, before = math.max(largest, leg(animator):distance(before)), leg(animator)
    assert(#animator._tracks <= 16)
  end
  -- The clips are up to 16.2 m apart, and an eased fade is at its fastest 1.5 times as fast as an even one.
  assert(largest > 0.1 and largest < 16.2 * 1.5 / 30, largest)
end)

test("a blend space keeps its clips in step and an idle at its own pace", function()
  local animator = figure { clip = "move", parameters = { speed = 2 }, states = { move = MOVE } }
  wait(15)
  near(animator:duration(), 0.75)
  near(leg(animator), vec3(0, 0.5, 1 / 3), CLOSE)
  animator:set("speed", 99)
  near(leg(animator), vec3(0, 1, 1 / 3), CLOSE)
  animator:set("speed", 0.25)
  wait(30)
  near(leg(animator), vec3(0.75 * 0.75, 0, 0.25 * (1 / 3 + 0.5)), CLOSE)
end)

test("a blend space of two dimensions is exact at its points and even between them", function()
  local blend =
    { { clip = "Walk" }, { clip = "Run", x = 1 }, { clip = "Wave", y = 1 }, { clip = "Stretch", x = 1, y = 1 } }
  local animator =
    figure { clip = "s", parameters = { x = 0, y = 1 }, states = { s = { x = "x", y = "y", blend = blend } } }
  near(leg(animator), vec3(9, 10, 9), CLOSE)
  animator:set("x", 0.5)
  animator:set("y", 0.5)
  near(leg(animator), (vec3(0, 0, 0) + vec3(0, 1, 0) + vec3(9, 10, 9) + vec3(5, 1, 0)) / 4, CLOSE)
end)

test("each event comes exactly once at any speed", function()
  for _, speed in ipairs { 0.25, 1, 7, 30, 60, 210, -1, -7, -210 } do
    local animator = figure { clip = "Walk", speed = speed }
    heard = {}
    wait(240)
    animator.entity:destroy()
    -- Four seconds are this many half cycles, and there is an event at both ends. Backwards, it starts after the first.
    local halves = 8 * math.abs(speed)
    equal(#heard, speed > 0 and halves + 1 or halves)
    for index, name in ipairs(heard) do
      equal(name, (index % 2 == 1) == (speed > 0) and "left" or "right")
    end
  end
end)

test("a blend space passes each footfall once while its mix changes", function()
  local animator = figure { clip = "move", parameters = { speed = 1 }, states = { move = MOVE } }
  for tick = 1, 600 do
    animator:set("speed", 2 + math.sin(tick * 0.9))
    wait()
  end
  assert(#heard > 20)
  for index, name in ipairs(heard) do
    equal(name, index % 2 == 1 and "left" or "right")
  end
end)

test("a layer moves only its mask and fades out when its clip has ended", function()
  local animator = figure { clip = "Walk", layers = { { name = "arms", mask = { "Spine", "-Head" } } } }
  animator:play("Wave", { layer = "arms", loop = false, fade = 0 })
  wait(40)
  near(leg(animator), vec3(0, 0, 2 / 3), CLOSE)
  near(animator:joint_position("Hand"), vec3(3.5, 1.5 + 7 * math.sin(math.pi / 3), 0), CLOSE)
  animator:set_weight("arms", 0.5)
  near(animator:joint_position("Hand").y, 1.5 + 3.5, CLOSE)
  equal(animator:playing("arms"), "Wave")
  wait(40)
  equal(animator:playing("arms"), nil)
  near(animator:joint_position("Hand"), vec3(7, 1.5, 0), CLOSE)
  assert(table.concat(heard, " "):find("end:Wave:arms"))
end)

test("an additive layer adds its change from its first frame or from rest", function()
  for mode, expected in pairs { add = { x = 1, degrees = 75 }, add_from_rest = { x = 6, degrees = 105 } } do
    local animator = figure { clip = "Wave", layers = { { name = "more", mode = mode } } }
    animator:play("Stretch", { layer = "more", fade = 0 })
    wait(30)
    near(leg(animator).x, 9 + expected.x, CLOSE)
    near(animator:joint_rotation("Arm"), quat.axis_angle(vec3(0, 0, 1), math.rad(expected.degrees)), 1e-3)
  end
end)

test("root motion moves the entity and leaves the joint in place", function()
  local animator = figure(
    { clip = "March", root_joint = "Hips" },
    { rotation_degrees = vec3(0, 90, 0), scale = vec3(2, 2, 2) }
  )
  wait(150)
  near(animator.entity.position, vec3(-10, 0, 0), CLOSE)
  near(animator.root_velocity, vec3(-4, 0, 0), 1e-3)
  near(animator:joint_position("Hips"), vec3(-10, 3, 0), CLOSE)
  animator.root_moves_entity = false
  wait(10)
  near(animator.entity.position.x, -10, CLOSE)

  for _, speed in ipairs { 1, 60 } do
    local turner = figure { clip = "Wheel", root_joint = "Hips", root_turns = true, speed = speed }
    wait(120 / speed)
    near(turner.entity.position, vec3(-2, 0, -2), CLOSE)
    near(turner.entity.forward, vec3(0, 0, 1), CLOSE)
  end
end)

test("a layer has root motion as far as it holds the root joint", function()
  local layers = { { name = "whole", weight = 0.5 }, { name = "arms", mask = { "Hand" } } }
  local half, masked = figure { root_joint = "Hips", layers = layers }, figure { root_joint = "Hips", layers = layers }
  half:play("March", { layer = "whole", fade = 0 })
  masked:play("March", { layer = "arms", fade = 0 })
  wait(60)
  near(half.entity.position, vec3(0, 0, -1), CLOSE)
  near(masked.entity.position, vec3.zero)
  half.root_joint = ""
  wait()
  near(half.root_velocity, vec3.zero)
end)

test("a socket follows a pose that changes after the step", function()
  local Seeker = cairn.part("Seeker")
  function Seeker:late_update()
    self.entity.Animator:seek(cairn.time.tick % 7 / 10)
  end
  local stick = { name = "stick", Socket = { joint = "Hand" } }
  local animator = figure({ clip = "Wave" }, { Seeker = {}, scale = vec3(-1, 1, 1), children = { stick } })
  for _ = 1, 7 do
    wait()
    near(cairn.find("stick").world_position, animator:joint_position("Hand"), CLOSE)
    near(cairn.find("stick").up, animator:joint_rotation("Hand") * vec3.up, CLOSE)
  end
end)

test("a state machine follows conditions, triggers and the ends of clips", function()
  local animator = figure {
    clip = "Idle",
    parameters = { speed = 0, tired = false, greet = false },
    states = { greet = { clip = "Wave", loop = false, speed = 2 } },
    transitions = {
      { to = "greet", when = "greet" },
      { from = "greet", to = "Idle", at_end = true },
      { from = "Idle", to = "Walk", when = "speed>0.5 and not tired or speed <= -1" },
    },
  }
  animator:set("speed", 1)
  animator:set("tired", true)
  wait(2)
  equal(animator.clip, "Idle")
  animator:set("speed", -1)
  wait()
  equal(animator.clip, "Walk")
  animator:set("speed", 0)
  animator:trigger("greet")
  wait(30)
  equal(animator.clip, "greet")
  equal(animator:get("greet"), false)
  wait()
  equal(animator.clip, "Idle")
end)

test("clips of another file move the joints of the same names", function()
  local animator = figure { clip = "Kick", clips_from = { "game:moves" } }
  wait(30)
  near(leg(animator), vec3(0, 1, -2.5), CLOSE)
  local other = figure { clip = "game:moves#Kick" }
  other.time = 0.2
  near(leg(other).z, -1, CLOSE)
  fails("'Wag' moves no joint of this model", animator.play, animator, "Wag")
end)

test("a socket is at its joint in the same tick, with or without an animator", function()
  local stick = { name = "stick", scale = vec3(2, 2, 2), Socket = { joint = "Hand", position = vec3(1, 0, 0) } }
  local animator = figure({ clip = "Wave" }, { position = vec3(10, 0, 0), children = { stick } })
  near(cairn.find("stick").world_position, vec3(18, 1.5, 0), CLOSE)
  local seen
  local Watcher = cairn.part("Watcher")
  function Watcher:late_update()
    seen = cairn.find("stick").world_position
  end
  animator.entity:add_part("Watcher")
  wait(20)
  near(seen, vec3(10 + 8 * math.cos(math.pi / 6), 5.5, 0), CLOSE)
  near(cairn.find("stick").scale, vec3(2, 2, 2))
  animator.entity:remove_part("Animator")
  wait()
  near(cairn.find("stick").world_position, vec3(18, 1.5, 0), CLOSE)
end)

test("a hand reaches its target with the elbow toward the pole", function()
  local animator = figure({}, { position = vec3(0, -1.5, 0) })
  animator:reach("Hand", vec3(0, 0, -5), { pole = vec3(0, -1, 0) })
  near(animator:joint_position("Hand"), vec3(0, 0, -5), CLOSE)
  -- A triangle of 3, 4 and 5.
  near(animator:joint_position("Forearm"), vec3(0, -2.4, -1.8), CLOSE)
  local ball = cairn.spawn { position = vec3(0, 100, 0) }
  animator:reach("Hand", ball)
  near(animator:joint_position("Hand"), vec3(0, 7, 0), CLOSE)
  ball.position = vec3(-6, 0, 0)
  wait()
  near(animator:joint_position("Hand"), vec3(-6, 0, 0), CLOSE)
  animator:reach("Hand", vec3(0, 0, 0))
  assert(animator:joint_position("Hand"):length() <= 7 + CLOSE)
  animator:release("Hand")
  near(animator:joint_position("Hand"), vec3(7, 0, 0), CLOSE)
end)

test("a goal is met after the root motion of the same tick", function()
  local animator = figure { clip = "March", root_joint = "Hips" }
  animator:reach("Hand", vec3(4, 2, -2))
  wait(20)
  near(animator:joint_position("Hand"), vec3(4, 2, -2), CLOSE)
end)

test("a blend space that leaves its idle takes the events of the clip that shows", function()
  local animator = figure { clip = "move", parameters = { speed = 0 }, states = { move = MOVE } }
  wait(12)
  animator:set("speed", 3)
  -- From a phase of 0.2 to 0.7: past Walk's second footfall, and short of Run's.
  wait(15)
  listed(heard, "")
  wait(2)
  listed(heard, "right")
end)

test("an animator continues with another model", function()
  local animator = figure { clip = "Walk" }
  animator.entity.Model.asset = "game:moves"
  animator.clip = "Kick"
  wait(12)
  near(leg(animator).z, -1, CLOSE)
  animator.entity.Model.asset = "game:figure"
  wait()
  equal(animator.clip, "")
end)

test("a head looks at its target as far as its limit", function()
  local animator = figure {}
  animator:look_at("Head", vec3(3, 2, -4))
  near(animator:joint_position("Face"), vec3(0.6, 2, -0.8), CLOSE)
  animator:look_at("Head", vec3(-1, 2, 5), { limit_degrees = 90 })
  near(animator:joint_position("Face"), vec3(-1, 2, 0), CLOSE)
end)

test("a morph follows its clip until it is set", function()
  local animator = figure { clip = "Grin" }
  wait(15)
  near(animator:get_morph("Smile"), 0.25, CLOSE)
  animator:set_morph("Smile", 2)
  equal(animator:get_morph("Smile"), 2)
  animator:set_morph("Smile", nil)
  near(animator:get_morph("Smile"), 0.25, CLOSE)
end)

test("a clone continues from the middle of a fade", function()
  local animator = figure { clip = "Walk" }
  wait(10)
  animator:play("Run", { fade = 1 })
  wait(10)
  local twin = animator.entity:clone().Animator
  wait(10)
  equal(leg(twin), leg(animator))
end)

test("an unknown name is an error that lists the valid ones and changes nothing", function()
  local animator = figure { clip = "Walk", parameters = { speed = 0 } }
  fails("no clip 'Wlak'; did you mean 'Walk'? (the choices are Idle, Walk, Run,", animator.play, animator, "Wlak")
  fails("no joint 'Paw'; the choices are Root, Hips, Leg,", animator.joint_position, animator, "Paw")
  fails("no 'arms' in `layers`", animator.play, animator, "Run", { layer = "arms" })
  fails("the choices are speed", animator.set, animator, "velocity", 1)
  fails("the choices are Smile", animator.set_morph, animator, "Frowning", 1)
  fails("'Hips' cannot reach", animator.reach, animator, "Hips", vec3.zero)
  fails(
    "Socket.joint: the model has no joint 'Paw'",
    cairn.spawn,
    { parent = animator.entity, Socket = { joint = "Paw" } }
  )
  fails("needs a Model that is a model file", cairn.spawn, { Model = {}, Animator = {} })
  local function set(field, value)
    animator[field] = value
  end
  fails("Animator.clip: there is no clip 'Fly'", set, "clip", "Fly")
  fails(
    "transitions[1].when: expected a number after '>', got 'fast'",
    set,
    "transitions",
    { { to = "Run", when = "speed > fast" } }
  )
  fails("transitions[1].when: there is no ''", set, "transitions", { { to = "Run", when = "speed and" } })
  fails(
    "states.s: 'Run' is at the same place",
    set,
    "states",
    { s = { x = "speed", blend = { { clip = "Walk" }, { clip = "Run" } } } }
  )
  wait(15)
  near(leg(animator).z, 0.25, CLOSE)
end)
