local Music = cairn.part("Music", {
  asset = cairn.field {
    type = "asset",
    doc = "The track. Setting another cross-fades to it, and an empty ID to silence.",
  },
  bpm = cairn.field {
    default = 0,
    range = { 0, 1000 },
    doc = "Its beats in a minute. With 0 it has none, and is left at once.",
  },
  beats_per_bar = cairn.field { type = "integer", default = 4, range = { 1, 64 }, doc = "Its beats in a bar." },
  loop_start = cairn.field {
    default = 0,
    range = { 0, 1e6 },
    doc = "The beats that play only once, as an introduction.",
  },
  loop_end = cairn.field {
    default = 0,
    range = { 0, 1e6 },
    doc = "The beat from which it goes back. With 0, the end of its last whole bar.",
  },
  change_on = cairn.field { type = "enum", values = { "bar", "beat", "now" }, doc = "When the next track comes in." },
  fade = cairn.field { default = 1, range = { 0, 100 }, unit = "s", doc = "How long the cross-fade takes." },
  volume = cairn.field { default = 1, range = { 0, 10 }, doc = "Multiplies each track's samples." },
  bus = cairn.field { default = "music", doc = "As in a Sound." },
  message = cairn.field {
    default = "",
    doc = "If not empty, sent on each beat, with the beat in its bar and the bar, both from 1.",
  },
  track = cairn.field { type = "entity", doc = "The child with the Sound that is playing or fading in." },
  _beat = cairn.field { default = 0, unit = "s", doc = "The length of that track's beat." },
  _bar = cairn.field { default = 4, doc = "The beats in its bar." },
  _last_beat = cairn.field { default = -1, doc = "The beat that it was in at the last update." },
  _last_time = cairn.field { default = 0, unit = "s", doc = "Its time then." },
  _levels = cairn.field { type = "list", of = "number", doc = "How far each of `_tracks` has faded in." },
  _tracks = cairn.field { type = "list", of = "entity", doc = "Every track that is heard." },
}, {
  doc = "Plays one track after another. Each loops on a bar, and comes in on the beat of the one before. Set `bpm` and "
    .. "the loop together with `asset`.",
  real_time = true,
})

--- In beats: more than rounding, and less than a sample.
local EPSILON = 1e-6

--- Starts a Sound for the track that is due.
---@param time number Seconds into the track.
---@param level number
function Music:start_track(time, level)
  self.track, self._last_beat, self._last_time = nil, -1, 0
  self._beat, self._bar = self.bpm > 0 and 60 / self.bpm or 0, self.beats_per_bar
  if self.asset == "" then
    return
  end
  local track = cairn.spawn {
    parent = self.entity,
    Sound = {
      asset = self.asset,
      bus = self.bus,
      spatial = false,
      loop = true,
      in_step = true,
      volume = level * self.volume,
    },
  }
  local sound = track.Sound --[[@as Sound]]
  if self._beat > 0 then
    -- An encoder may cut a few samples off the last bar.
    local beats = self.loop_end > 0 and self.loop_end
      or math.floor((sound.duration / self._beat + 0.01) / self._bar) * self._bar
    if self.loop_end > 0 and self.loop_end <= self.loop_start then
      error(("loop_end is %g, which is not after loop_start, %g"):format(self.loop_end, self.loop_start))
    elseif beats > self.loop_start then
      sound.loop_start, sound.loop_end = self.loop_start * self._beat, beats * self._beat
    end
  end
  sound.time = time
  self.track = track
  self._tracks[#self._tracks + 1], self._levels[#self._levels + 1] = track, level
end

function Music:init()
  -- A clone has the original's tracks.
  if not self.track then
    self:start_track(0, 1)
  end
end

--- Moves each track's volume towards where it is fading to.
---@param dt number
function Music:fade_tracks(dt)
  local step = self.fade > 0 and dt / self.fade or 1
  for index = #self._tracks, 1, -1 do
    local track = self._tracks[index]
    local is_current = track == self.track
    local level = math.max(0, math.min(self._levels[index] + (is_current and step or -step), 1))
    self._levels[index] = level
    if track.alive and (is_current or level > 0) then
      -- The two together keep the same power.
      track.Sound.volume = self.volume * math.sin(level * math.pi / 2)
      if track.Sound.bus ~= self.bus then
        track.Sound.bus = self.bus
      end
    else
      table.remove(self._tracks, index)
      table.remove(self._levels, index)
      if track.alive then
        track:destroy()
      end
    end
  end
end

--- The beat that has begun since the last update, counting from 0, if one has.
---@param time number
---@return integer?
function Music:new_beat(time)
  local beat = self._beat > 0 and math.floor(time / self._beat + EPSILON) or -1
  local is_new = beat >= 0 and (beat ~= self._last_beat or time < self._last_time)
  self._last_beat, self._last_time = beat, time
  return is_new and beat or nil
end

---@param dt number
function Music:update(dt)
  local sound = self.track and self.track.Sound
  local beat = sound and self:new_beat(sound.time)
  if self.asset ~= (sound and sound.asset or "") then
    local is_free = not sound or not sound.playing or self._beat == 0 or self.change_on == "now"
    if is_free or (beat and (self.change_on == "beat" or beat % self._bar == 0)) then
      -- The beat began a little before this tick, and so does the new track.
      local late = sound and beat and not is_free and math.max(sound.time - beat * self._beat, 0) or 0
      self:start_track(late, 0)
      beat = self.track and self:new_beat(late)
    end
  end
  self:fade_tracks(dt)
  if beat and self.message ~= "" then
    self.entity:send(self.message, beat % self._bar + 1, math.floor(beat / self._bar) + 1)
  end
end

function Music:shutdown()
  for _, track in ipairs(self._tracks) do
    if track.alive then
      track:destroy()
    end
  end
end
