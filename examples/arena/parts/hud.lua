-- Shows the match: the score, the clock, the banner, and a tag over each pawn that a person steers.

local pitch = require("pitch")

local Hud = cairn.part("Hud", {
  own_player = cairn.field { default = 0, doc = "The player to tag as YOU, or 0." },
})

function Hud:update()
  local hud, match = self.entity, cairn.find("match").Match
  local seconds = math.ceil(match.clock)
  hud:find("clock").Text.text = seconds == 0 and match.playing and "Next goal"
    or ("%d:%02d"):format(seconds / 60, seconds % 60)
  for number, goals in ipairs(match.score) do
    hud:find("score" .. number).Text.text = tostring(goals)
  end
  local banner = hud:find("banner").Text
  banner.text, banner.color = match.banner, match.banner_color
end

---@param pawn Entity
---@param text string
local function draw_tag(pawn, text)
  local pixel = cairn.camera.Camera:to_screen(pawn.position + vec3(0, 1.5, 0))
  if pixel then
    local size = vec3(38, 22, 0) * cairn.window.scale
    local corner, color = pixel - size * vec3(0.5, 1, 0), pitch.TEAMS[pawn.Pawn.team].color
    cairn.draw.rect(corner, size, { color = "#0d1220d0", radius = 6 })
    cairn.draw.rect(corner, size * vec3(pawn.Pawn.dash_charge, 1, 0), { color = color, radius = 6 })
    cairn.draw.text(text, corner + size / 2, { size = 14, pivot = "center" })
  end
end

function Hud:frame_update()
  for _, pawn in ipairs(cairn.find_all("Pawn")) do
    if pawn.Pawn.has_player then
      draw_tag(pawn, pawn.Pawn.player == self.own_player and "YOU" or "P" .. pawn.Pawn.player)
    end
  end
end
