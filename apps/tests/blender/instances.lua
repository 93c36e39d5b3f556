-- Plays the scene of build_instances.py. Blender's (x, y, z) is (x, z, -y) here.
cairn.spawn { prefab = "game:park" }

local find = cairn.find
local function near(what, actual, expected, tolerance)
  local off = type(actual) == "number" and math.abs(actual - expected) or actual:distance(expected)
  assert(off < (tolerance or 0.002), ("%s: expected %s, got %s"):format(what, expected, actual))
end

local function with_part(entity, part, found)
  found[#found + 1] = entity[part] and entity or nil
  for _, child in ipairs(entity.children) do
    with_part(child, part, found)
  end
  return found
end

--- The named entity and those under it have the part at these places, in Blender's axes, and at no other.
local function expect(name, places, part)
  local found = with_part(find(name), part or "Model", {})
  assert(#found == #places, ("%s: expected %d, got %d"):format(name, #places, #found))
  for _, place in ipairs(places) do
    local nearest = math.huge
    for _, entity in ipairs(found) do
      nearest = math.min(nearest, entity.world_position:distance(vec3(place[1], place[3], -place[2])))
    end
    near(name, nearest, 0)
  end
  return found
end

local function bounds(entity)
  return cairn.mesh.bounds(entity.Model.asset)
end

near("a hidden object's modifier", bounds(expect("Off", { { 1, 2, 3 } })[1]).max.x, 2.5)
expect("OffParent", { { 1, 4, 0 } })
expect("InOff", { { 3, 4, 0 } })
expect("Eyed", { { 5, 4, 0 } })
expect("Keyed", { { 7, 4, 0 } })
expect("InUnseen", {})
expect("UnseenLamp", {}, "Light")
expect("UnseenParent", { { 9, 4, 1 } })
expect("UnseenKit", {})
expect("Nested", { { 0, 10, 4 } })

assert(expect("Verts", { { 0, 12, 0 }, { 2, 12, 0 } })[1]:has_tag("coin"))
expect("Lamps", { { 6, 12, 3 }, { 8, 12, 3 } }, "Light")
near("a face's size", expect("Faces", { { 1, 17, 0 } })[1].scale, vec3(2, 2, 2))
local lawn = expect("Lawn", { { 0, 20, 0 }, { 0, 20, 0 }, { 2, 20, 0 }, { 2, 22, 0 }, { 0, 22, 0 } })
near("a particle's size", lawn[2].scale, vec3(0.5, 0.5, 0.5))

local made = expect("Made", { { 0, 24, 0 }, { 2, 24, 0 } })
assert(made[1].Model.asset == made[2].Model.asset)
near("a node's cube", bounds(made[1]).max, vec3(0.5, 0.5, 0.5))
local field = expect("Field", { { 6, 24, 0 }, { 6, 24, 0 }, { 8, 24, 0 }, { 8, 26, 0 }, { 6, 26, 0 } })
assert(field[2].Model.asset == lawn[2].Model.asset)
expect("Kits", { { 13, 24, 0 }, { 15, 24, 0 } })
expect("Garden", { { 18, 24, 1 }, { 20, 24, 1 } })

-- A ball's surface is where its stiffness of 2, times (1 - r^2)^3, is the threshold of 0.6.
local radius = math.sqrt(1 - 0.3 ^ (1 / 3))
near("a family of metaballs", bounds(expect("Blob", { { 0, 28, 0 } })[1]).max, vec3(4 + radius, radius, radius), 0.03)
expect("Blob.001", {})
near("a curve", bounds(expect("Pipe", { { 0, 32, 0 } })[1]).max, vec3(2, 0.25, 0.25))
expect("Fence", { { 6, 32, 0 }, { 8, 32, 0 } })
expect("Sign", { { 12, 32, 0 } })
assert(expect("Words", { { 16, 32, 0 }, { 18, 32, 0 } })[1]:has_tag("word"))

expect("Left", { { 0, 36, 0 } })
local guard = expect("Right", { { 4, 36, 0 } })[1]
assert(expect("Army", { { 8, 36, 0 }, { 10, 36, 0 } })[1].Model.asset == guard.Model.asset)
near("a rig's own space", bounds(guard).max, vec3(0.5, 1, 0.5))
local animator = cairn.spawn({ Model = { asset = guard.Model.asset }, Animator = {} }).Animator
for clip, frames in pairs { Early = 12, Hop = 24, Late = 48 } do
  near(clip, animator:duration(clip), frames / 24)
end

local function light(name, red, green, blue)
  local shown = find(name).Light
  near(name, vec3(unpack(shown.color, 1, 3)) * shown.intensity, vec3(red, green, blue), 0.01)
end
light("Noded", 3, 1.5, 0)
-- From Blender 4.5 on.
if find("Warm") then
  -- CIE illuminant A, in linear sRGB.
  light("Warm", 1.845, 0.826, 0.233)
  light("Exposed", 4, 4, 4)
  light("Globe", math.pi, math.pi, math.pi)
  light("Panel", 12, 12, 12)
end
print("as built")
