--- The volume panel. Volumes are the player's own options, so its entity is `local_only`, and no save holds it.
local Mixer = cairn.part("Mixer", { chosen = cairn.field { type = "integer", default = 1 } }, { real_time = true })

local input, sound = cairn.input, cairn.sound
local BUSES = { "master", "music", "effects", "ambience", "interface" }

---@param more string
---@param less string
---@return integer
local function steps(more, less)
  return (input.pressed(more) and 1 or 0) - (input.pressed(less) and 1 or 0)
end

function Mixer:update()
  local move, turn = steps("next_bus", "previous_bus"), steps("louder", "quieter")
  if move ~= 0 or turn ~= 0 then
    self.chosen = (self.chosen + move - 1) % #BUSES + 1
    local bus = BUSES[self.chosen]
    sound.set_volume(bus, math.max(0, math.min(sound.get_volume(bus) + turn / 10, 1)))
    sound.play("game:click", { bus = "interface", volume = 0.4 })
  end
  local lines = {}
  for index, bus in ipairs(BUSES) do
    lines[index] = ("%s\t%s\t%.0f%%"):format(index == self.chosen and "»" or "", bus, 100 * sound.get_volume(bus))
  end
  self.entity.Text.text = table.concat(lines, "\n")
end
