--- The one-shot sounds of one file that are playing now.
local function shots(id)
  local found = {}
  for _, entity in ipairs(cairn.find_all("Sound")) do
    if entity.Sound.asset == id then
      found[#found + 1] = entity.Sound
    end
  end
  return found
end

test("clicking the top chime rings it an octave up, for half its file's length", function()
  test.click("bar 8")
  local chime = shots("game:chime")[1]
  test.equal(chime.entity.parent, cairn.find("bar 8"))
  test.equal(chime.pitch, 2)
  test.equal(chime.duration, 2)
  test.step(55)
  test.equal(#shots("game:chime"), 1)
  test.step(5)
  test.equal(#shots("game:chime"), 0)
end)

test("balls knock and ring where they land", function()
  test.press("drop")
  test.step_until(function()
    return #shots("game:knock") > 0 and #shots("game:chime") > 0
  end)
  assert(shots("game:knock")[1].entity.position.y < 1.5)
end)

test("the arrows turn one bus down", function()
  test.press("next_bus")
  test.press("quieter")
  test.near(cairn.sound.get_volume("music"), 0.2)
  test.equal(cairn.sound.get_volume("master"), 0.8)
end)

test("a pause holds the fountain, and the music goes on", function()
  local music, water = cairn.find("music").Sound, cairn.find("fountain").Sound
  test.press("pause")
  local music_time, water_time = music.time, water.time
  test.step(60)
  test.near(music.time, music_time + 1)
  test.equal(water.time, water_time)
end)

test("a Lua part hears of a sound's end, and can play the next", function()
  local Playlist = cairn.part("Playlist", { played = 0 })
  function Playlist:on_sound_end()
    self.played = self.played + 1
    self.entity.Sound.asset = "game:hum"
    self.entity.Sound:play()
  end
  local radio = cairn.spawn { Sound = { asset = "game:knock" }, Playlist = {} }
  test.step(15 + 60 + 30)
  test.equal(radio.Playlist.played, 2)
  test.near(radio.Sound.time, 0.5)
  radio.Sound:stop()
  test.step(60)
  test.equal({ radio.Playlist.played, radio.Sound.playing, radio.Sound.time }, { 2, false, 0 })
end)

test("a save in the middle of a chord goes on as the game did", function()
  local function play_on()
    test.click("bar 3")
    test.press("quieter")
    test.step(150)
    return cairn.state_hash()
  end
  test.click("bar 1")
  test.click("bar 5")
  test.step(20)
  cairn.save("chord")
  test.step(0)
  local unbroken = play_on()
  assert(cairn.load("chord"))
  test.step(0)
  test.equal(#shots("game:chime"), 2)
  test.equal(play_on(), unbroken)
end)
