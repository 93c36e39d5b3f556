-- Everything that changes in play. It is all under one root entity, so destroying that resets the island.

local ground = require("land.ground")
local nature = require("land.nature")
local people = require("people")
local plan = require("land.plan")
local rules = require("rules")
local spawn_stone = require("spawn_stone")
local works = require("land.works")

local level = {}

--- A label that floats over its parent.
---@param text string
---@param height number
---@return Entity.Fields
local function marker(text, height)
  return {
    name = "marker",
    tags = { "marker" },
    position = vec3(0, height, 0),
    WorldAnchor = {},
    Text = { text = text, size = 15, color = "#fff6e6", background = "#141c2ca0", padding = 5 },
  }
end

--- The nth of many points around `center`, in a spiral.
---@param center vec3
---@param index integer
---@param spacing number
---@return vec3
local function around(center, index, spacing)
  return ground.at(center + quat.euler(0, 2.4 * index) * vec3(spacing * math.sqrt(index), 0, 0))
end

---@param root Entity
local function add_beacon(root)
  cairn.spawn {
    parent = root,
    name = "beacon",
    position = ground.at(plan.beacon),
    Beacon = {},
    Model = { asset = works.beacon },
    Body = {
      motion = "static",
      layer = "props",
      shapes = { { type = "cone", radius = 2.5, height = 8, position = vec3(0, 3.8, 0) } },
    },
    Trigger = { shapes = { { type = "cylinder", radius = 3.2, height = 14 } } },
    children = { marker("Beacon", 8) },
  }
end

---@param root Entity
---@param raised boolean
local function add_bridge(root, raised)
  local length = plan.bridge.length
  cairn.spawn {
    parent = root,
    name = "bridge",
    position = plan.bridge.hinge + vec3(0, 0.1, 0),
    rotation = quat.euler(0, 0, raised and -math.rad(58) or 0),
    Bridge = raised and {} or nil,
    Model = { asset = works.bridge },
    Body = {
      motion = "static",
      mass = 300,
      shapes = { { size = vec3(length, 0.2, 2), position = vec3(-length / 2, 0, 0) } },
    },
  }
end

---@param root Entity
---@param place vec3
local function add_boulder(root, place)
  cairn.spawn {
    parent = root,
    position = ground.at(place) + vec3(0, 1.02, 0),
    Boulder = {},
    Model = { asset = nature.boulder },
    Body = { layer = "props", shapes = { { type = "hull" } }, mass = 300, friction = 0.9, angular_damping = 0.5 },
    NavObstacle = { size = vec3(1.8) },
  }
end

---@param root Entity
---@param position vec3
---@param job string
---@return Entity
local function add_worker(root, position, job)
  return cairn.spawn {
    parent = root,
    position = position,
    rotation = quat.euler(0, 2 * math.pi * math.random()),
    scale = vec3(0.88 + 0.1 * math.random()),
    Worker = { job = job },
    Model = { asset = "game:worker" },
    Animator = people.animator,
    Agent = { radius = 0.3, speed = rules.worker_speed },
  }
end

---@param root Entity
---@param place vec3
local function add_castaways(root, place)
  local camp = cairn.spawn {
    parent = root,
    position = ground.at(place),
    Castaways = {},
    Trigger = { shapes = { { type = "sphere", radius = 3.5 } } },
    children = { marker("Castaways", 2.2) },
  }
  for index = 1, rules.group_size do
    table.insert(camp.Castaways.workers, add_worker(root, around(place, index, 0.8), "lost"))
  end
end

---@param root Entity
---@param position vec3
---@return Entity
local function add_keeper(root, position)
  return cairn.spawn {
    parent = root,
    name = "keeper",
    position = position,
    Keeper = {},
    Model = { asset = "game:keeper" },
    Animator = people.animator,
    Character = { layer = "keeper", strength = 1500 },
  }
end

--- The entities that a game and the title's backdrop share.
---@param bridge_raised boolean
---@return Entity
local function begin(bridge_raised)
  local root = cairn.spawn { name = "level" }
  add_beacon(root)
  add_bridge(root, bridge_raised)
  -- The navigation bake box ends just above the sea, so that no agent wades.
  local bake = { size = vec3(101, 20, 101), max_slope_degrees = 34 }
  cairn.spawn { parent = root, name = "paths", position = vec3(0, 10.1, 0), NavGrid = { bake = bake } }
  cairn.spawn {
    parent = root,
    position = vec3(0, -20.9, 0),
    Sea = {},
    Trigger = { shapes = { { size = vec3(400, 40, 400) } } },
  }
  cairn.spawn {
    parent = root,
    name = "ship",
    Ship = {},
    children = { { Model = { asset = works.ship, material = { double_sided = true } } } },
  }
  return root
end

--- The island as the storm left it.
---@return Entity
function level.new_game()
  local root = begin(true)
  for _, place in ipairs(plan.boulders) do
    add_boulder(root, place)
  end
  for _, heap in ipairs(plan.heaps) do
    for index = 1, heap.stones do
      spawn_stone(root, around(heap.place, index, 0.62) + vec3(0, 0.24, 0))
    end
  end
  for index = 1, rules.group_size do
    add_worker(root, around(plan.crew, index, 1), "idle")
  end
  for _, place in ipairs(plan.castaways) do
    add_castaways(root, place)
  end

  cairn.spawn { parent = root, position = ground.at(plan.campfire), children = { marker("Torches", 2.6) } }

  local keeper = add_keeper(root, ground.at(plan.start))
  keeper:add_part("PlayerController", {
    across_axis = "across",
    ahead_axis = "ahead",
    jump_buttons = { "jump" },
    run_buttons = {},
    crouch_buttons = {},
  })
  keeper:add_part("NavObstacle", { size = vec3(0.2, 1.8, 0.2), center = vec3(0, 0.9, 0) })
  keeper:add_part("Hands", {})
  keeper:add_part("Whistle", {})
  keeper:add_part("Listener", { facing = "camera" })
  cairn.spawn {
    parent = root,
    name = "view",
    Camera = { current = true, fov_degrees = 58 },
    PlayerCamera = { target = keeper, distance = 8, yaw_degrees = 12, pitch_degrees = -6, layers = { "default" } },
  }
  return root
end

--- The island behind the title: a crew at work under a beacon that is already burning.
---@return Entity
function level.backdrop()
  local root = begin(false)
  local beacon = assert(root:find("beacon")).Beacon
  beacon:show_off()
  assert(root:find("marker")):destroy()
  assert(root:find("ship")).Ship:anchor()
  local keeper = add_keeper(root, ground.at(plan.bridge.hinge + vec3(0.8, 0, 2.6)))
  keeper.rotation = quat.euler(0, 0.9)
  keeper.Animator:play("Wave", { layer = "gesture" })
  add_boulder(root, plan.boulders[2])
  for _, heap in ipairs(plan.heaps) do
    for index = 1, 24 do
      spawn_stone(root, around(heap.place, index, 0.62) + vec3(0, 0.24, 0))
    end
  end
  for index, place in ipairs(plan.procession) do
    local worker = add_worker(root, ground.at(place), "idle")
    if index % 4 ~= 0 then
      worker.Worker:carry(spawn_stone(root, worker.position))
    end
  end
  return root
end

return level
