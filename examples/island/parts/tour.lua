--- The camera of the title and the endings, which drifts back and forth off the shore.
local Tour = cairn.part("Tour", {
  center = cairn.field { default = vec3.zero, unit = "m" },
  offset = cairn.field { default = vec3.one, unit = "m", doc = "From the centre to the camera." },
})

local TITLE = { center = vec3(5, 9.6, -12), offset = vec3(37, 4, 23.5) }
local SUMMIT = { center = vec3(-8, 15.5, -15), offset = vec3(8, 1, 16) }
local WHOLE = { center = vec3(1, 8, 3), offset = vec3(36, 13, 70) }

function Tour:show_title()
  cairn.cancel(self, "center")
  cairn.cancel(self, "offset")
  self.center, self.offset = TITLE.center, TITLE.offset
  cairn.camera = self.entity
end

--- Starts at the beacon, and pulls back.
function Tour:show_ending()
  self.center, self.offset = SUMMIT.center, SUMMIT.offset
  cairn.tween(self, WHOLE, 6, { delay = 3 })
  cairn.camera = self.entity
end

function Tour:late_update()
  if cairn.camera == self.entity then
    self.entity.position = self.center + quat.euler(0, 0.1 * math.sin(cairn.time.seconds / 9)) * self.offset
    self.entity:look_at(self.center)
  end
end
