-- Laid over the physics example: 100,000 more entities, each with a model, a tag and a part that has no update.
cairn.part("Idler", { health = 100 })

cairn.after(0, function()
  for index = 1, 100000 do
    cairn.spawn { position = vec3(index % 300, 0, 100 + index / 300), tags = { "idle" }, Model = {}, Idler = {} }
  end
end)
