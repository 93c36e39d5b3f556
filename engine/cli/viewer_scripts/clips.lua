-- `cairn view` of a model with clips: lists, plays and scrubs them.

--- The clip given with --clip, or empty.
---@type string
local requested_clip = ...

local LISTED_CLIPS = 13
local BAR_MARKS = 40
--- In seconds.
local SCRUB_STEP = 1 / 30
--- Dragging across this many pixels goes through the whole clip.
local DRAG_PIXELS = 600

local input = cairn.input
local subject = assert(cairn.find("subject"))
subject:add_part("Animator")
local animator = subject.Animator

local Clips = cairn.part("Clips", { index = 1 })

--- Plays a clip by its index; 0 is the rest pose.
---@param index integer
function Clips:choose(index)
  local clips = animator.clips
  self.index = index % (#clips + 1)
  animator:play(clips[self.index] or "", { fade = cairn.time.tick == 0 and 0 or 0.15 })
end

function Clips:init()
  local clips, first = animator.clips, 1
  for index = #clips, 1, -1 do
    local name = clips[index]:lower()
    local is_idle = name == "idle" or (name:find("idle$") and clips[first]:lower() ~= "idle")
    first = (clips[index] == requested_clip or (requested_clip == "" and is_idle)) and index or first
  end
  self:choose(first)
end

---@param less string
---@param more string
---@return integer
local function pressed_direction(less, more)
  return (input.pressed(more) and 1 or 0) - (input.pressed(less) and 1 or 0)
end

function Clips:update()
  if pressed_direction("up", "down") ~= 0 then
    self:choose(self.index + pressed_direction("up", "down"))
  end
  if input.pressed("space") then
    animator.speed = 1 - animator.speed
  end
  local drag = input.down("mouse_right") and input.mouse_delta.x / DRAG_PIXELS * animator:duration() or 0
  local scrub = pressed_direction("left", "right") * SCRUB_STEP + drag
  if scrub ~= 0 then
    animator.speed = 0
    animator:seek(animator.time + scrub)
  end
end

function Clips:late_update()
  -- In a small picture the panels would hide the model.
  self.entity.visible = cairn.window.size.x >= 700 and cairn.window.size.y >= 400
  local clips, lines = animator.clips, {}
  local top = math.max(math.min(self.index - math.floor(LISTED_CLIPS / 2), #clips - LISTED_CLIPS + 1), 0)
  for index = top, math.min(top + LISTED_CLIPS - 1, #clips) do
    lines[#lines + 1] = (index == self.index and "›\t" or "\t") .. (clips[index] or "(rest pose)")
  end
  self.entity.Text.text = ("Clip %d of %d\n%s"):format(self.index, #clips, table.concat(lines, "\n"))

  local duration = animator:duration()
  local played = math.floor(duration > 0 and animator.time / duration * BAR_MARKS or 0)
  assert(self.entity:find("bar")).Text.text = ("%s•%s   %.2f of %.2f s\n%s"):format(
    ("–"):rep(played),
    ("–"):rep(BAR_MARKS - played),
    animator.time,
    duration,
    "Up, Down: clip     Space: pause     Left, Right or right drag: scrub"
  )
end

local PANEL = "#10151fb0"
cairn.spawn {
  Clips = {},
  Text = { size = 14, background = PANEL, padding = 8 },
  children = {
    { name = "bar", Text = { anchor = "bottom", offset = { 0, 12 }, size = 14, background = PANEL, padding = 8 } },
  },
}
