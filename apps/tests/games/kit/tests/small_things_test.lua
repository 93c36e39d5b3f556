local helpers = require("helpers")
local press = helpers.press

test("a pause holds a blend that is under way, but not one that begins in it", function()
  local first = cairn.spawn { Camera = {} }
  local second = cairn.spawn { position = vec3(10, 0, 0), Camera = {} }
  local function seen_from()
    return cairn.camera.Camera:ray(vec3(640, 360, 0)).origin.x
  end
  second.Camera:blend_in(1, "linear")
  test.step(30)
  cairn.time.paused = true
  test.step(30)
  test.near(seen_from(), 5)
  first.Camera:blend_in(1, "linear")
  helpers.is_saved(function()
    test.step(29)
  end)
  test.near(seen_from(), 2.5)
end)

test("a blend moves the view from one camera to the next, and a shake dies away", function()
  local first = cairn.spawn { Camera = { fov_degrees = 90 } }
  local second = cairn.spawn { position = vec3(10, 0, 0), Camera = { fov_degrees = 90 } }
  local function seen_from()
    return cairn.camera.Camera:ray(vec3(640, 360, 0)).origin.x
  end
  second.Camera:blend_in(1, "linear")
  test.step(15)
  test.equal(cairn.camera, second)
  test.near(seen_from(), 2.5)
  first.Camera:blend_in(0.5, "linear")
  helpers.is_saved(function()
    test.step(14)
  end)
  test.near(seen_from(), 1.25)
  test.step(17)
  assert(not first.Camera.blending)

  first.Camera:shake(2, 0.5)
  local farthest = 0
  for _ = 1, 31 do
    test.step()
    farthest = math.max(farthest, first.Camera:to_screen(vec3(0, 0, -5)):distance(vec3(640, 360, 0)))
  end
  -- Two degrees are 12.6 pixels, on each of two axes.
  assert(farthest > 4 and farthest < 18, farthest)
  test.near(first.Camera:to_screen(vec3(0, 0, -5)), vec3(640, 360, 0))
  test.equal(first.rotation, quat.identity)
end)

test("a trail keeps a lifetime of points, and a sprite runs through its frames", function()
  local entity = cairn.spawn {
    Trail = { lifetime = 0.5 },
    Sprite = { columns = 4, rows = 2, first_frame = 2, last_frame = 5, frame = 2, frame_rate = 6 },
  }
  cairn.tween(entity, { position = vec3(100, 0, 0) }, 5, { ease = "linear" })
  test.step(49)
  helpers.is_saved(function()
    test.step(5)
  end)
  test.near(entity.Trail.point_count, 31, 1)
  test.near(entity.Sprite.frame, 2 + 5.5 % 4)
  test.equal(entity:clone().Trail.point_count, 0)
  entity.Trail.emitting = false
  test.step(33)
  test.equal(entity.Trail.point_count, 0)
end)

test("a first-person player walks, steps, uses what it looks at, and stops when disabled", function()
  cairn.spawn { position = vec3(0, -0.5, 0), scale = vec3(50, 1, 50), Body = { motion = "static" } }
  local door = cairn.spawn { name = "door", Log = {}, position = vec3(0, 1.5, -6), Body = { motion = "static" } }
  local player = cairn.spawn { name = "player", Log = {}, FirstPersonController = { step_message = "step" } }
  press("e")
  test.hold("w")
  test.step_until(function()
    return player.FirstPersonController.looking_at == door
  end)
  press("e")
  test.equal({ door.Log:take(), player.Log:take():sub(1, 4) }, { "use player", "step" })
  player.PlayerController.enabled = false
  test.step(2)
  local place = player.position
  press("e space")
  test.step(20)
  test.near(player.position, place, 0.01)
  player.Character.desired_velocity = vec3(3, 0, 0)
  test.step(60)
  test.near(player.position.x, 3, 0.1)
  test.equal(door.Log:take(), "")
  player:destroy()
  test.step(2)
  test.equal(cairn.camera, nil)
end)

test("random sounds never repeat, vary within their limits, and leave math.random alone", function()
  math.randomseed(1)
  local expected = math.random()
  math.randomseed(1)
  local last, lowest, highest = nil, 1, 1
  helpers.is_saved(function()
    last = nil
    local ids = { "game:blip", "game:one", "game:two" }
    for _ = 1, 50 do
      table.insert(ids, table.remove(ids, 1))
      local sound = cairn.sound.play_random(ids, { pitch_variation = 0.25 }).Sound
      assert(sound.asset ~= last)
      last, lowest, highest = sound.asset, math.min(lowest, sound.pitch), math.max(highest, sound.pitch)
    end
  end)
  assert(lowest >= 0.8 and lowest < 0.85 and highest <= 1.25 and highest > 1.18)
  test.equal(math.random(), expected)
end)

test("music loops on its last whole bar, and changes on the next", function()
  -- Each file lasts 2.3 s. A bar is one second.
  local music = cairn.spawn({
    Log = {},
    Music = { asset = "game:one", bpm = 120, beats_per_bar = 2, fade = 0.5, message = "beat" },
  }).Music
  test.step(135)
  test.equal(music.entity.Log:take(), "beat 1 1; beat 2 1; beat 1 2; beat 2 2; beat 1 1")
  local first = music.track
  music.asset = "game:two"
  helpers.is_saved(function()
    test.step(44)
  end)
  test.equal(music.track, first)
  test.step(15)
  test.near(first.Sound.time - music.track.Sound.time, 1)
  test.near(first.Sound.volume ^ 2 + music.track.Sound.volume ^ 2, 1)
  test.step(30)
  assert(not first.alive and music.track.Sound.volume == 1)
  music.bus = "effects"
  test.step()
  test.equal(music.track.Sound.bus, "effects")
  music.asset = ""
  test.step(100)
  test.equal(music.entity.children, {})
end)

test("a first-person player keeps its camera, and what that holds, across a change of scene", function()
  local player = cairn.spawn { FirstPersonController = {} }
  local camera = player.FirstPersonController.camera
  local torch = cairn.spawn { parent = camera }
  cairn.change_scene("game:level", { keep = { player } })
  test.step(2)
  assert(cairn.camera == camera and torch.alive)
end)

test("a scene that is loaded and added goes where its screen's entity is", function()
  cairn.spawn { position = vec3(100, 0, 0), LoadingScreen = { scene = "game:level", add = true } }
  test.step(2)
  test.equal(cairn.find("level").position.x, 100)
end)

test("a LoadingScreen changes the scene though something that it was to keep has gone", function()
  local gone, kept = cairn.spawn {}, cairn.spawn {}
  cairn.spawn { LoadingScreen = { scene = "game:level", keep = { gone, kept } } }
  gone:destroy()
  test.step(3)
  assert(kept.alive and #cairn.find_all("LoadingScreen") == 0)
end)

test("a LoadingScreen under what it keeps changes the scene once, and goes", function()
  local menu = cairn.spawn {}
  cairn.spawn { parent = menu, LoadingScreen = { scene = "game:level", keep = { menu } } }
  test.step(2)
  local level = cairn.find("level")
  test.step(2)
  assert(level.alive and #menu.children == 0)
end)

test("a count that is typed as text picks its plural", function()
  for _, count in ipairs { 1, 5 } do
    test.equal(cairn.translate("file", { count = tostring(count) }), cairn.translate("file", { count = count }))
  end
end)

test("a spline finds the nearest place on a stretch whose ends are far", function()
  local spline =
    cairn.spline { vec3(-50, 0, 0), vec3(0), vec3(100, 0, 0), vec3(200, 0, 0), vec3(200, 0, 9), vec3(50, 0, 9) }
  test.near(spline:nearest(vec3(50, 0, 1)), 100, 1e-6)
  test.near(cairn.spline({ vec3(0), vec3(1, 0, 0), vec3(100, 0, 0) }).length, 100, 1e-9)
end)

test("a drag ends when what is carried is hidden", function()
  local ends = {}
  cairn.part("Satchel").on_drag_end = function(_, event)
    ends[#ends + 1] = event.outside
  end
  local item = { name = "gem", Panel = { width = 80, height = 80 }, Draggable = {} }
  cairn.spawn { Satchel = {}, Row = {}, children = { item, { name = "shelf", Panel = { width = 80, height = 80 } } } }
  test.point_at("gem")
  test.step()
  test.hold("mouse_left")
  test.step()
  test.point_at("shelf")
  test.step(2)
  assert(cairn.ui.carried)
  cairn.find("gem").visible = false
  test.step(2)
  test.equal(ends, { false })
  assert(not cairn.ui.carried)
end)
