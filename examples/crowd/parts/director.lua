local levels = require("levels")

local Director = cairn.part("Director", {
  camera = cairn.field { type = "entity" },
  readout = cairn.field { type = "entity", doc = "Whose Text shows the counts." },
  level = cairn.field { type = "entity" },
  in_town = false,
  draws_paths = false,
})

local input = cairn.input

function Director:init()
  self:load_level()
end

function Director:load_level()
  if self.level then
    self.level:destroy()
  end
  self.level = self.in_town and levels.town() or levels.yards()
  self.camera.OrbitCamera.distance = self.in_town and 150 or 34
  self.camera.OrbitCamera.center = vec3(0, 0, self.in_town and 2 or -1)
end

--- Where the pointer's ray hits the horizontal plane at `height`, or nil.
---@param height number
---@return vec3?
function Director:pointed_at(height)
  local ray = self.camera.Camera:ray(input.mouse_position)
  return ray.direction.y < 0 and ray.origin + ray.direction * ((height - ray.origin.y) / ray.direction.y) or nil
end

---@param walkers Entity[]
function Director:click(walkers)
  local chest, ground = self:pointed_at(0.45), self:pointed_at(0)
  if not chest or not ground then
    return
  end
  local picked = cairn.find_near(chest, 0.7, { part = "Walker" })[1]
  for _, entity in ipairs(walkers) do
    local walker = entity.Walker
    if picked then
      walker.selected = entity == picked or (walker.selected and input.down("add"))
    elseif walker.selected then
      -- All walkers get the same goal, and gather round it.
      walker.wanders = false
      entity.Agent:go_to(self.level.NavGrid:nearest_point(ground))
    end
  end
end

function Director:drop_crate()
  cairn.spawn {
    parent = self.level,
    position = (self:pointed_at(0) or vec3(0, 0, 0)) + vec3(0, 4, 0),
    scale = vec3(0.9, 0.9, 0.9),
    Model = { material = { color = "#a8703a" } },
    Body = {},
    NavObstacle = {},
  }
end

---@param walkers Entity[]
function Director:show(walkers)
  local trips, waiting = 0, 0
  for index, entity in ipairs(walkers) do
    local walker = entity.Walker
    trips = trips + walker.trips
    waiting = waiting + (entity.Agent.status == "waiting" and 1 or 0)
    if walker.selected then
      cairn.debug.box(entity.position + vec3(0, 0.02, 0), vec3(0.9, 0, 0.9), nil, { color = "#e01e37" })
    end
    if self.draws_paths and index <= 200 then
      walker:draw_path()
    end
  end
  local mode = self.level.NavGrid.cooperative and "Cooperative" or "Selfish"
  self.readout.Text.text = ("%s\nAgents\t%d\nWaiting\t%d\nTrips\t%d"):format(mode, #walkers, waiting, trips)
end

function Director:update()
  if input.pressed("town") then
    self.in_town = not self.in_town
    self:load_level()
  end
  local walkers = cairn.find_all("Walker")
  if input.pressed("pick") then
    self:click(walkers)
  end
  if input.pressed("pick_all") then
    local selected = not walkers[1].Walker.selected
    for _, entity in ipairs(walkers) do
      entity.Walker.selected = selected
    end
  end
  if input.pressed("crate") then
    self:drop_crate()
  end
  if input.pressed("paths") then
    self.draws_paths = not self.draws_paths
  end
  if input.pressed("selfish") then
    self.level.NavGrid.cooperative = not self.level.NavGrid.cooperative
  end
  if input.pressed("quit") then
    cairn.quit()
  end
  self:show(walkers)
end
