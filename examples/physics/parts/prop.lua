-- Marks what the player has dropped, and destroys what falls off the world.
local Prop = cairn.part("Prop")

function Prop:update()
  if self.entity.position.y < -30 then
    self.entity:destroy()
  end
end
