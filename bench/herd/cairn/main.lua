-- The animation example's hiker, many times over: each blends Walk and Run by its own weight, at its own time.
local COUNT = 1000 * (cairn.stored("scale") or 1)

-- Prints the mean place of the left hand.
local Checksum = cairn.part("Checksum", {})

function Checksum:shutdown()
  local sum = vec3.zero
  for _, hiker in ipairs(cairn.find_all("Animator")) do
    sum = sum + hiker.Animator:joint_position("Hand.L")
  end
  print("checksum", (sum / COUNT):unpack())
end

cairn.spawn { Checksum = {} }
local blend = { { clip = "Walk", x = 0, sync = false }, { clip = "Run", x = 1, sync = false } }
for index = 0, COUNT - 1 do
  local hiker = cairn.spawn {
    Model = { asset = "game:hiker" },
    Animator = {
      clip = "move",
      parameters = { run = (index % 10 + 0.5) / 10 },
      states = { move = { x = "run", blend = blend } },
    },
  }
  hiker.Animator:seek(index % 1000 / 4000)
end
