-- One description for each kind of thing. `n` never repeats, so anything retained by name or value shows as growth.
local function spot()
  return vec3(math.random() * 4 - 2, 1 + math.random() * 2, math.random() * 4 - 2)
end

return {
  function(n)
    local model = { material = { roughness = n % 9973 / 9973 } }
    return { position = spot(), scale = vec3(0.5 + math.random()), Model = model, Body = {} }
  end,
  function()
    local shapes = { { type = "sphere" }, { type = "hull", model = "core:cone", position = spot() } }
    return { position = spot(), Body = { shapes = shapes }, Joint = { type = "hinge", break_force = 50 } }
  end,
  function()
    return { position = spot(), Character = { desired_velocity = spot() * vec3(1, 0, 1) }, PlayerController = {} }
  end,
  function()
    return {
      Model = { asset = "game:pennant" },
      Animator = { clip = "Rise" },
      children = { { Socket = { joint = "Pole" }, Light = { type = "point" } } },
    }
  end,
  function()
    return { position = spot(), Particles = { rate = 60, burst = 20 }, Decal = { texture = "game:checks" } }
  end,
  function()
    cairn.sound.play("game:blip", { position = spot() })
    return { Sound = { asset = "game:blip", loop = true } }
  end,
  function(n)
    return {
      Panel = {},
      children = {
        { Text = { text = "number " .. n } },
        { Row = {}, children = { { Button = { text = "b" .. n } }, { CheckBox = {} }, { Slider = {} } } },
        { TextField = { value = "v" .. n } },
        { Image = { asset = "game:checks" } },
      },
    }
  end,
  function(n)
    return { position = spot(), WorldAnchor = {}, Text = { text = "label " .. n } }
  end,
  function()
    return { position = vec3(-3, 0, 8), Agent = { speed = 6 } }
  end,
  function()
    return { position = vec3(0, 0, 7), NavObstacle = {} }
  end,
  function()
    local mesh = cairn.mesh.new { positions = { vec3.zero, spot(), spot() } }
    local texture = cairn.texture.new { width = 8, height = 8 }
    local material = cairn.material.new { texture = texture }
    return { Model = { asset = mesh, material = material } }, { mesh, texture, material }
  end,
  function()
    local heights = cairn.heightmap.new { width = 9, height = 9 }
    return { position = vec3(0, 0, -6), Terrain = { heightmap = heights } }, { heights }
  end,
}
