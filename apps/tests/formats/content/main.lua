-- One asset of each kind, whose contents are checked. ../1.pack was made from this folder.
local function near(actual, expected)
  local off = actual - expected
  assert((type(off) == "number" and math.abs(off) or off:length()) < 1e-3, tostring(actual))
end

near(cairn.time.dt, 1 / 50)
near(cairn.texture.get_pixel("game:checks", 1, 0)[1], 1)
near(cairn.texture.get_pixel("game:pennant#stripe", 0, 0)[3], 1)
near(cairn.mesh.bounds("game:pennant").max, vec3(2, 1, 0))
near(cairn.material.get("game:pennant#Silk").roughness, 0.25)
near(cairn.heightmap.info("game:slope").max_height, 30)
near(cairn.heightmap.info("game:dune").max_height, 7)
near(cairn.spawn({ NavGrid = { map = "extra:yard" } }).NavGrid:cost_at(vec3(0, 0, -0.5)), 0)
near(cairn.sound.play("game:blip").Sound.duration, 0.01)

cairn.start(function()
  local animator = cairn.find("pennant").Animator
  animator:seek(1)
  near(animator:joint_position("Pole"), vec3(0, 3, 0))
  near(animator:get_morph("Billow"), 0.5)
  print("every asset is as it was made")
end)
