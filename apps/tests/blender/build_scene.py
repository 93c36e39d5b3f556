"""Builds a scene in an empty Blender, saves it, and exports it again through the menu's operator after an edit.

Arguments after `--`: the add-on's parent folder, the .blend to save, and the scene to export the edited one to.
"""

import math
import sys

import bpy

add_ons, blend_file, edited_scene = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene


def add(name, data=None, parent=None, collection=scene.collection, **attributes):
    made = bpy.data.objects.new(name, data)
    collection.objects.link(made)
    made.parent = parent
    for key, value in attributes.items():
        setattr(made, key, value)
    return made


def cube(name, color):
    bpy.ops.mesh.primitive_cube_add(size=1)
    mesh = bpy.context.object.data
    bpy.data.objects.remove(bpy.context.object)
    mesh.name = name
    material = bpy.data.materials.new(name + "Paint")
    material.use_nodes = True
    image = bpy.data.images.new(name, 2, 2)
    image.pixels = [*color, 1] * 4
    image.pack()
    image.filepath_raw = f"//{name}.png"
    nodes = material.node_tree.nodes
    texture = nodes.new("ShaderNodeTexImage")
    texture.image = image
    material.node_tree.links.new(texture.outputs["Color"], nodes["Principled BSDF"].inputs["Base Color"])
    mesh.materials.append(material)
    return mesh


def solid(name, vertices, faces):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(vertices, [], faces)
    return mesh


def body(source, shape, kind="ACTIVE"):
    bpy.context.view_layer.objects.active = source
    bpy.ops.rigidbody.object_add(type=kind)
    source.rigid_body.collision_shape = shape
    return source


box = cube("Box", (1, 0, 0))
body(add("Floor", cube("Slab", (0, 0, 1)), location=(0, 0, -0.5), scale=(40, 40, 1)), "BOX", "PASSIVE")
crate = body(add("Crate", box, location=(0, 0, 3), scale=(2, 2, 2)), "BOX")
crate.rigid_body.mass = 7
crate["Loot.coins"] = 5
crate["Loot.cursed"] = "true"
crate["tags"] = "wooden, heavy"
shelf = add("Shelf", location=(6, 2, 0), rotation_euler=(0, 0, math.pi / 2))
shelf["Loot"] = '{"coins": 2}'
shelf["Loot.owner"] = crate
add("Jar", box, shelf, location=(1, 0, 3))
add("Row", box, location=(-9, 0, 0.5)).modifiers.new("Array", "ARRAY").count = 3
body(add("Wall", box, location=(0, 15, 0.5), hide_render=True), "CYLINDER", "PASSIVE")

# A roof 2 m wide and 1 m high with its ridge along Y, and the same upside down, which has no inside.
eaves = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
slopes = [(0, 4, 5, 3), (1, 2, 5, 4)]
roof = solid("Roof", [*eaves, (0, -1, 1), (0, 1, 1)], slopes)
gutter = solid("Gutter", [*((x, y, 1) for x, y, _ in eaves), (0, -1, 0), (0, 1, 0)], slopes)
body(add("Hull", roof, location=(30, 0, 0), scale=(1, 1, 2)), "CONVEX_HULL", "PASSIVE")
body(add("Mesh", gutter, location=(30, 4, 0)), "MESH", "PASSIVE")
body(add("Unseen", gutter, location=(30, 8, 0), hide_render=True), "MESH", "PASSIVE")
body(add("Sheet", solid("Sheet", eaves, [(0, 1, 2, 3)]), location=(30, 12, 2)), "CONVEX_HULL", "PASSIVE")
shed = body(add("Shed", box, location=(30, 16, 0)), "COMPOUND", "PASSIVE")
body(add("Piece", gutter, shed, location=(0, 0, 1), scale=(-2, 1, 1)), "MESH", "PASSIVE")
body(add("Tent", roof, location=(15, -15, 2)), "MESH")

kit = bpy.data.collections.new("Kit")
add("Peg", box, collection=kit, location=(0, 0, 1))
add("Stand", location=(8, 8, 0), instance_type="COLLECTION", instance_collection=kit)

add("Sun", bpy.data.lights.new("Sun", "SUN"), rotation_euler=(math.pi / 3, 0, 0)).data.energy = math.pi
add("Lamp", bpy.data.lights.new("Lamp", "SPOT"), location=(-5, 9, 4)).data.spot_size = math.pi / 3
scene.camera = add("Eye", bpy.data.cameras.new("Eye"), location=(0, -10, 1), rotation_euler=(math.pi / 2, 0, 0))
scene.camera.data.lens = 36

rig = add("Guard", bpy.data.armatures.new("Guard"), location=(-5, 5, 0), rotation_euler=(0, 0, math.pi / 2))
bpy.context.view_layer.objects.active = rig
bpy.ops.object.mode_set(mode="EDIT")
rig.data.edit_bones.new("Spine").tail = (0, 0, 1)
bpy.ops.object.mode_set(mode="OBJECT")
skin = add("Skin", cube("Skin", (0, 1, 0)), rig, location=(0, 0, 0.5))
skin.vertex_groups.new(name="Spine").add(range(8), 1, "REPLACE")
skin.modifiers.new("Armature", "ARMATURE").object = rig
skin.shape_key_add(name="Basis")
puff = skin.shape_key_add(name="Puff")
puff.data[0].co.x -= 1
puff.value = 0
spine = rig.pose.bones["Spine"]
for frame, height in ((1, 0), (25, 1)):
    spine.location.y = height
    spine.keyframe_insert("location", frame=frame)
rig.animation_data.action.name = "Hop"
for held in (add("Sword", box, rig, location=(0.5, 0, 0)), add("Muzzle", None, rig, rotation_euler=(0.5, 0, 0))):
    held.parent_type, held.parent_bone = "BONE", "Spine"
bpy.data.objects["Sword"]["tags"] = "sharp"
skin["Loot.coins"] = 9
giant = add("Giant", rig.data, location=(-40, 0, 0), scale=(1, 2, 3))
giant.animation_data_create()
lantern = add("Lantern", None, giant, rotation_euler=(0.5, 0, 0))
lantern.parent_type, lantern.parent_bone = "BONE", "Spine"
lantern.matrix_parent_inverse = giant.matrix_basis.inverted()

table = add("Table", box, location=(-20, 0, 1), scale=(3, 1, 0.2))
book = add("Book", box, table, location=(-20, 0, 2), rotation_euler=(0, 0, math.pi / 6))
book.matrix_parent_inverse = table.matrix_basis.inverted()
body(book, "BOX", "PASSIVE")
table["Author"] = "someone"
body(table, "BOX", "PASSIVE")["Body"] = False

gate = add("Gate", box, table, location=(0, 9, 0), rotation_euler=(0, 0, math.pi / 2), scale=(1, 2, 3))
gate["Animator.clip"] = "Open"
gate["Animator.loop"] = "false"
for frame, height in ((25, 10), (1, 0)):
    gate.location.z = height
    gate.keyframe_insert("location", frame=frame)
gate.animation_data.action.name = "Open"

for index, mesh in enumerate((roof, box)):
    library, shelved = f"{blend_file}.{index}.blend", bpy.data.collections.new("Shelved")
    thing = add("Thing", mesh.copy(), collection=shelved)
    bpy.data.libraries.write(library, {shelved})
    bpy.data.objects.remove(thing)
    bpy.data.collections.remove(shelved)
    with bpy.data.libraries.load(library, link=True) as (_, linked):
        linked.collections = ["Shelved"]
    add(
        f"Linked{index}", location=(-30, 5 * index, 0), instance_type="COLLECTION"
    ).instance_collection = linked.collections[0]
scene.frame_set(1)
bpy.ops.wm.save_as_mainfile(filepath=blend_file)
bpy.ops.export_scene.fbx(filepath=blend_file + ".fbx", path_mode="COPY", embed_textures=True)

sys.dont_write_bytecode = True
sys.path.insert(0, add_ons)
__import__("cairn_export").register()
add("Anvil", cube("Anvil", (1, 1, 1)), location=(0, 9, 0))
before = (set(bpy.data.objects), set(bpy.data.meshes), bpy.context.selected_objects)
assert bpy.ops.export_scene.cairn(filepath=edited_scene) == {"FINISHED"}
assert tuple(rig.location) == (-5, 5, 0), "the export left the rig moved"
assert before == (set(bpy.data.objects), set(bpy.data.meshes), bpy.context.selected_objects), "or its copies behind"
