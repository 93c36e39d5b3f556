-- Plays the scene of build_scene.py. Blender's (x, y, z) is (x, z, -y) here.
cairn.part("Loot", { coins = 0, cursed = false, owner = cairn.field { type = "entity" } })
cairn.spawn { prefab = "game:yard" }

local find = cairn.find
local function near(what, actual, expected)
  local off = type(actual) == "number" and math.abs(actual - expected) or actual:distance(expected)
  assert(off < 0.02, ("%s: expected %s, got %s"):format(what, expected, actual))
end

near("the crate, at the current frame", find("Crate").position, vec3(0, 3, 0))
near("a child", find("Jar").world_position, vec3(6, 3, -3))
near("an instanced collection", find("Peg").world_position, vec3(8, 1, -8))
assert(find("Jar").parent == find("Shelf"))
assert(find("Jar").Model.asset == find("Crate").Model.asset and find("Peg").Model.asset == "game:yard#Box")
near("a modifier", cairn.mesh.bounds(find("Row").Model.asset).max.x, 2.5)
assert(not find("Wall").Model and find("Wall").Body.shapes[1].type == "cylinder")

for name, height in pairs { Hull = 1.5, Mesh = 0.25, Unseen = 0.25, Sheet = 2, Shed = 1.125 } do
  local hit = cairn.physics.raycast(find(name).position + vec3(0.25, 5, 0), vec3(0, -1, 0), 10)
  near("the top of " .. name, hit and hit.point.y or -1, height)
end
assert(find("Mesh").Body.shapes[1].model == find("Mesh").Model.asset and find("Tent").Body.shapes[1].type == "hull")

assert(find("Crate").Loot.coins == 5 and find("Crate").Loot.cursed and find("Crate"):has_tag("heavy"))
assert(find("Shelf").Loot.coins == 2 and find("Shelf").Loot.owner == find("Crate"))

assert(cairn.camera == find("Eye"))
near("the camera's aim", cairn.camera.forward, vec3(0, 0, -1))
near("its lens", cairn.camera.Camera.fov_degrees, math.deg(2 * math.atan(9 / 16 / 2)))
near("the sun", find("Sun").Light.intensity, 1)
near("its aim", find("Sun").forward, vec3(0, -0.5, -math.sqrt(0.75)))
near("the spot", find("Lamp").Light.angle_degrees, 30)
near("its aim", find("Lamp").forward, vec3(0, -1, 0))

near("the rig's aim", find("Guard").forward, vec3(-1, 0, 0))
near("its own space", cairn.mesh.bounds(find("Guard").Model.asset).max, vec3(0.5, 1, 0.5))
assert(cairn.assets.exists("game:yard.Guard#Hop") and find("Skin").Loot.coins == 9 and not find("Skin").Model)
-- A bone's children hang from its tip, where its +Y is up and its +Z is back.
near("a mesh on a bone", find("Sword").world_position, vec3(-5, 1, -5.5))
near("an empty on a bone", find("Muzzle").forward, vec3(math.sin(0.5), math.cos(0.5), 0))
assert(find("Sword").Socket.joint == "Spine" and find("Sword"):has_tag("sharp") and find("Sword").Model)

assert(find("Lantern").Socket and find("Lantern").parent == find("Giant"))

near("a child of a stretched parent", find("Book"):to_world(vec3(1, 0, 0)), vec3(-20 + math.sqrt(0.75), 2, -0.5))
near("its depth", find("Book"):to_world(vec3(0, 0, -1)), vec3(-20.5, 2, -math.sqrt(0.75)))
assert(not find("Table").Body)
near("a linked mesh", cairn.mesh.bounds(find("Linked0").children[1].Model.asset).max, vec3(1, 1, 1))
near("its namesake", cairn.mesh.bounds(find("Linked1").children[1].Model.asset).max, vec3(0.5, 0.5, 0.5))

cairn.after(0.01, function()
  find("Guard"):add_part("Animator", { clip = "Hop", loop = false })
end)
cairn.after(2, function()
  near("the sword on its bone", find("Sword").world_position, vec3(-5, 2, -5.5))
  near("an animated mesh", find("Gate").Animator:joint_position("Gate"), vec3(-20, 3, -9))
end)

cairn.after(3, function()
  near("the fallen crate", find("Crate").position, vec3(0, 1, 0))
  near("the fallen hull", find("Tent").position, vec3(15, 0, 15))
  assert(find("Crate").Body.mass == 7)
  print("as built")
  cairn.quit()
end)
