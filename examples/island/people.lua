-- What the keeper and the crew share. tools/blender/make_islanders.py makes their models.

local people = {}

--- Where a stone is carried, from the feet.
people.overhead = vec3(0, 2.12, -0.05)

people.animator = {
  clip = "move",
  clips_from = { "game:keeper" },
  parameters = { speed = 0 },
  states = {
    -- Each clip is placed at the speed in m/s that it was animated for.
    move = {
      x = "speed",
      blend = { { clip = "Idle", x = 0, sync = false }, { clip = "Walk", x = 1.2 }, { clip = "Run", x = 4 } },
    },
  },
  layers = {
    { name = "arms", mask = { "Shoulder.L", "Shoulder.R" } },
    { name = "right arm", mask = { "Shoulder.R" } },
    { name = "gesture", mask = { "Spine" } },
  },
}

return people
