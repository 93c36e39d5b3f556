-- Ten kinds of scripted entity, 10,000 of each. Every entity reads a target of the next kind.

-- In the order in which the engine updates them, which the peer repeats.
local KINDS =
  { "Bouncer", "Chaser", "Coward", "Follower", "Hauler", "Missile", "Orbiter", "Patroller", "Sentry", "Spring" }
local PER_KIND = 10000 * (cairn.stored("scale") or 1)
-- A prime, so that neighbours in memory have targets that are far apart in memory.
local TARGET_STRIDE = 7919

local function start_position(kind_index, index)
  local serial = (kind_index - 1) * PER_KIND + index
  return vec3(math.sin(serial * 0.37), math.sin(serial * 0.53), math.sin(serial * 0.71)) * 10
end

local entities = {}

-- Prints how far each kind has come from its start, on average.
local Checksum = cairn.part("Checksum", {})

function Checksum:shutdown()
  local means = {}
  for kind_index, group in ipairs(entities) do
    local sum = 0
    for index, entity in ipairs(group) do
      sum = sum + entity.position:distance(start_position(kind_index, index - 1))
    end
    means[kind_index] = sum / PER_KIND
  end
  print("checksum", table.concat(means, " "))
end

cairn.spawn { Checksum = {} }

for kind_index, kind in ipairs(KINDS) do
  local group = {}
  for index = 1, PER_KIND do
    group[index] = cairn.spawn { position = start_position(kind_index, index - 1), [kind] = {} }
  end
  entities[kind_index] = group
end

for kind_index, kind in ipairs(KINDS) do
  local targets = entities[kind_index % #KINDS + 1]
  for index, entity in ipairs(entities[kind_index]) do
    entity[kind].target = targets[(index - 1) * TARGET_STRIDE % PER_KIND + 1]
  end
end
