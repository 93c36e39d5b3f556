local Spinner = cairn.part("Spinner", { speed = 1.5 })

---@param dt number
function Spinner:update(dt)
  self.entity:rotate(vec3(0, 1, 0), self.speed * dt)
end

cairn.spawn {
  name = "crate",
  Model = { asset = "core:box", material = { texture = "game:crate" } },
  Spinner = { speed = 0.8 },
}

cairn.spawn { position = vec3(0, 1.2, 2.2), look_at = vec3(0, 0, 0), Camera = {} }
