local Walker = cairn.part("Walker", {
  color = cairn.field { default = "#ffffff", doc = "Of its path." },
  wanders = cairn.field { default = false, doc = "Whether it picks a new place whenever it arrives." },
  selected = false,
  trips = 0,
})

function Walker:wander()
  self.entity.Agent:go_to(assert(self.entity.parent.NavGrid:random_point()))
end

function Walker:on_arrived()
  self.trips = self.trips + 1
  if self.wanders then
    self:wander()
  end
end

function Walker:draw_path()
  local path, lift = self.entity.Agent.path, vec3(0, 0.05, 0)
  local style = { color = self.color }
  for index = 2, math.min(#path, 40) do
    cairn.debug.line(path[index - 1] + lift, path[index] + lift, style)
  end
end
