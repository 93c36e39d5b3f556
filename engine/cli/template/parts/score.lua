local Score = cairn.part("Score", { gems = 0 })

function Score:init()
  self.entity.Text.text = "Roll with W A S D, jump with Space, and collect the gems."
end

function Score:on_gem_taken()
  self.gems = self.gems + 1
  self.entity.Text.text = "Gems: " .. self.gems
end
