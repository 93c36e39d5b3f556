-- 500 boxes that stay awake, in stacks of five. jolt.cpp has the same scene.
local SPACING = 1.5

cairn.spawn { position = vec3(0, -1, 0), scale = vec3(600, 2, 600), Body = { motion = "static" } }
local boxes = {}
for index = 0, 499 do
  local position = vec3(index % 10 * SPACING, 0.5 + math.floor(index / 100), math.floor(index / 10) % 10 * SPACING)
  boxes[#boxes + 1] = cairn.spawn { position = position, Model = {}, Body = { can_sleep = false } }
end

local Report = cairn.part("Report")

function Report:shutdown()
  local sum = 0
  for _, box in ipairs(boxes) do
    sum = sum + box.position.y
  end
  print("checksum", sum / #boxes)
end

cairn.spawn { Report = {} }
