-- Spawns all that stands still: the light, the turf, the boards, the goals and the stands.

local pitch = require("pitch")

local X, Z, MOUTH = pitch.HALF_LENGTH, pitch.HALF_WIDTH, pitch.GOAL_HALF_WIDTH
local CORNER, BOARD_HEIGHT, ROOF = 2.5, 0.7, 9
local CONCRETE = { color = "#273049", roughness = 0.7 }
local FAN = { shader = "game:fan", roughness = 0.6 }

---@param position vec3
---@param size vec3
---@param material table
---@param rotation? quat
local function block(position, size, material, rotation)
  cairn.spawn { position = position, scale = size, rotation = rotation, Model = { material = material } }
end

---@param position vec3
---@param size vec3
---@param rotation? quat
local function barrier(position, size, rotation)
  cairn.spawn { position = position, scale = size, rotation = rotation, Body = { motion = "static", friction = 0 } }
end

--- A low board with a lit rim. What keeps the ball in goes on, unseen, up to the roof.
---@param from vec3
---@param to vec3
---@param glow number[]
local function board(from, to, glow)
  local middle, length, rotation = from:lerp(to, 0.5), from:distance(to) + 0.15, quat.look(to - from)
  block(middle + vec3(0, BOARD_HEIGHT / 2, 0), vec3(0.3, BOARD_HEIGHT, length), CONCRETE, rotation)
  block(middle + vec3(0, BOARD_HEIGHT, 0), vec3(0.14, 0.08, length), { color = 0, emissive = glow }, rotation)
  barrier(middle + vec3(0, ROOF / 2, 0), vec3(0.3, ROOF, length), rotation)
end

---@param side integer
---@param glow number[]
local function goal(side, glow)
  local height, depth = pitch.GOAL_HEIGHT, pitch.GOAL_DEPTH
  local frame, middle = { color = 0, emissive = glow }, side * (X + depth / 2)
  block(vec3(side * X, height, 0), vec3(0.2, 0.2, 2 * MOUTH + 0.2), frame)
  barrier(vec3(middle, (height + ROOF) / 2, 0), vec3(depth + 0.3, ROOF - height, 2 * MOUTH))
  barrier(vec3(side * (X + depth + 0.5), height / 2, 0), vec3(1, height, 2 * MOUTH))
  for edge = -1, 1, 2 do
    block(vec3(side * X, height / 2, edge * MOUTH), vec3(0.2, height, 0.2), frame)
    barrier(vec3(middle, height / 2, edge * (MOUTH + 0.15)), vec3(depth, height, 0.3))
  end
  cairn.spawn {
    position = vec3(middle, height / 2 - 0.05, 0),
    scale = vec3(depth, height, 2 * MOUTH),
    Model = {
      material = { shader = "game:net", alpha_mode = "blend", double_sided = true, shading = "unlit" },
      cast_shadows = false,
    },
  }
  cairn.spawn {
    position = vec3(middle, 1.8, 0),
    Light = { type = "point", color = glow, intensity = 4, range = 8 },
  }
end

--- Rows of fans that rise away from the pitch.
---@param front vec3 The middle of the first row.
---@param length number
local function stand(front, length)
  local back = front:normalized()
  local rotation = quat.look(back)
  for row = 0, 4 do
    local floor = front + back * 1.1 * row + vec3(0, 0.6 + 0.55 * row, 0)
    block(floor - vec3(0, floor.y / 2, 0), vec3(length, floor.y, 1.1), CONCRETE, rotation)
    for along = 0.6 - length / 2, length / 2 - 0.5, 0.9 do
      local seat = floor + rotation * vec3(along + 0.2 * math.random(), 0.3, 0)
      local team = pitch.TEAMS[seat.x + math.random(-7, 7) < 0 and 1 or 2]
      if math.random() < 0.8 then
        cairn.spawn {
          position = seat,
          scale = vec3(0.5, 0.36 + 0.1 * math.random(), 0.5),
          Model = { asset = "core:capsule", material = FAN, tint = math.random() < 0.8 and team.color or "#d8dce8" },
        }
      end
    end
  end
end

cairn.spawn {
  Environment = { sky = { zenith = "#4a5fa8", horizon = "#8a7fb0", ground = "#1a2030", intensity = 0.8 } },
}
cairn.spawn {
  position = vec3(-5, 10, 5),
  look_at = vec3.zero,
  Light = { color = "#fff1dc", intensity = 1.15, shadows = true, shadow_distance = 55 },
}

block(vec3(0, -0.52, 0), vec3(120, 1, 120), { color = "#171d2e" })
cairn.spawn {
  position = vec3(0, -0.5, 0),
  scale = vec3(2 * (X + pitch.GOAL_DEPTH), 1, 2 * Z),
  Model = { material = { shader = "game:turf", parameters = { half_size = { X, Z }, corner = CORNER, mouth = MOUTH } } },
  Body = { motion = "static" },
}
barrier(vec3(0, ROOF + 0.5, 0), vec3(2 * X, 1, 2 * Z))

for _, team in ipairs(pitch.TEAMS) do
  for edge = -1, 1, 2 do
    local mirror = vec3(team.side, 1, edge)
    local outline = { vec3(0, 0, Z), vec3(X - CORNER, 0, Z), vec3(X, 0, Z - CORNER), vec3(X, 0, MOUTH) }
    for index = 2, #outline do
      board(outline[index - 1] * mirror, outline[index] * mirror, team.glow)
    end
  end
  goal(team.side, team.glow)
  stand(vec3(team.side * (X + 4), 0, 0), 2 * Z)
end
stand(vec3(0, 0, -Z - 1.8), 2 * X + 6)
