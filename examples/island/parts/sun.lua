local ramp = require("land.noise").ramp

--- Sets the light and the sky for the time of day. That is cosmetic, so it is done in `frame_update`.
local Sun = cairn.part("Sun", {
  lateness = cairn.field { default = 0, doc = "0 as a game begins, 1 at sunset, and more in the dusk." },
  plain = cairn.field { default = false, saved = false, doc = "Leaves out what is slow without a GPU." },
})

--- Linear colours, as vectors so that they can be mixed.
local DAY = { sun = vec3(1, 0.9, 0.72), zenith = vec3(0.1, 0.3, 0.78), horizon = vec3(0.55, 0.72, 0.9) }
local SUNSET = { sun = vec3(1, 0.52, 0.2), zenith = vec3(0.03, 0.22, 0.72), horizon = vec3(1.05, 0.74, 0.45) }
local DUSK = { sun = vec3(1, 0.42, 0.2), zenith = vec3(0.1, 0.32, 1.1), horizon = vec3(0.9, 0.65, 0.9) }
local HAZE = { density = 0.0005, start = 60 }

function Sun:frame_update()
  local lateness = self.lateness
  local warmth, gloom = ramp(0.25, 0.85, lateness), ramp(0.8, 1.05, lateness)
  local function color(name)
    return { DAY[name]:lerp(SUNSET[name], warmth):lerp(DUSK[name], gloom):unpack() }
  end
  local entity = self.entity
  entity.rotation = quat.euler(math.rad(-1 - 33 * (1 - lateness)), math.rad(25 - 60 * lateness))
  entity.Light.color = color("sun")
  -- The intensity never reaches zero, because a world with no sun gets a daytime sky.
  entity.Light.intensity = (1.6 + 2.2 * warmth) * ramp(1.06, 0.9, lateness) + 0.001
  entity.Light.shadows = not self.plain
  entity.Environment.fog = not self.plain and HAZE or nil
  assert(cairn.camera).Camera.bloom = self.plain and 0 or 0.05
  entity.Environment.sky = {
    zenith = color("zenith"),
    horizon = color("horizon"),
    ground = { 0.05, 0.2, 0.3 },
    lighting = 0.65 + 0.7 * warmth + 0.8 * gloom,
  }
end
