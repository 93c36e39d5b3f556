"""Builds a scene of what is hidden, instanced or animated, and saves it. Its argument after `--` is the .blend.

The export is another process's, since Blender has not evaluated the hidden objects of a file that it has just opened.
"""

import math
import sys

import bpy

blend_file = sys.argv[-1]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene


def add(name, data=None, parent=None, collection=scene.collection, **attributes):
    made = bpy.data.objects.new(name, data)
    collection.objects.link(made)
    made.parent = parent
    for key, value in attributes.items():
        setattr(made, key, value)
    return made


def group(name, parent=None, **attributes):
    made = bpy.data.collections.new(name)
    if parent:
        parent.children.link(made)
    for key, value in attributes.items():
        setattr(made, key, value)
    return made


def instance(name, of, **attributes):
    return add(name, instance_type="COLLECTION", instance_collection=of, **attributes)


def solid(name, vertices, faces=()):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(vertices, [], faces)
    mesh.update()
    return mesh


def cube(name):
    bpy.ops.mesh.primitive_cube_add(size=1)
    mesh = bpy.context.object.data
    bpy.data.objects.remove(bpy.context.object)
    mesh.name = name
    return mesh


def two_points(name):
    return solid(name, [(0, 0, 0), (2, 0, 0)])


def square(name):
    return solid(name, [(0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0)], [(0, 1, 2, 3)])


def scatter(source, kind, output, keeps_itself=False, **inputs):
    """Geometry nodes that put what a node of this kind gives on each of the source's points."""
    tree = bpy.data.node_groups.new(source.name, "GeometryNodeTree")
    if hasattr(tree, "interface"):
        for way in ("INPUT", "OUTPUT"):
            tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    else:
        for sockets in (tree.inputs, tree.outputs):
            sockets.new("NodeSocketGeometry", "Geometry")
    kinds = ("NodeGroupInput", kind, "GeometryNodeInstanceOnPoints", "GeometryNodeJoinGeometry", "NodeGroupOutput")
    start, thing, place, join, end = map(tree.nodes.new, kinds)
    for name, value in inputs.items():
        thing.inputs[name.replace("_", " ")].default_value = value
    paint = tree.nodes.new("GeometryNodeSetMaterial")
    paint.inputs["Material"].default_value = green
    tree.links.new(thing.outputs[output], paint.inputs[0])
    tree.links.new((thing if inputs else paint).outputs[output if inputs else 0], place.inputs["Instance"])
    tree.links.new(start.outputs[0], place.inputs["Points"])
    tree.links.new(place.outputs[0], join.inputs[0])
    if keeps_itself:
        tree.links.new(start.outputs[0], join.inputs[0])
    tree.links.new(join.outputs[0], end.inputs[0])
    source.modifiers.new("Scatter", "NODES").node_group = tree


box = cube("Box")
green = bpy.data.materials.new("Green")
green.diffuse_color = (0, 1, 0, 1)
if green.node_tree:
    green.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (0, 1, 0, 1)

# Hidden in viewports, in each way that there is.
add("Off", box, location=(1, 2, 3), hide_viewport=True).modifiers.new("Array", "ARRAY").count = 3
add("UnderOff", box, add("OffParent", location=(0, 4, 0), hide_viewport=True), location=(1, 0, 0))
inner = group("Inner", group("Outer", scene.collection, hide_viewport=True))
add("InOff", box, collection=inner, location=(3, 4, 0))
add("Eyed", box, location=(5, 4, 0)).hide_set(True)
keyed = add("Keyed", box, location=(7, 4, 0), hide_viewport=True)
keyed.keyframe_insert("hide_viewport", frame=1)

# Hidden in renders.
unseen = group("Unseen", scene.collection, hide_render=True)
add("InUnseen", box, collection=unseen)
add("UnseenLamp", bpy.data.lights.new("UnseenLamp", "POINT"), collection=unseen)
add("UnderUnseen", cube("Own"), add("UnseenParent", box, location=(9, 4, 0), hide_render=True), location=(0, 0, 1))

# Collections within collections.
kit = group("Kit", instance_offset=(0, 0, 1))
add("Peg", cube("Peg"), collection=kit, location=(1, 0, 1), hide_viewport=True)
add("Spare", box, collection=group("Spares", kit, hide_render=True))
rack = group("Rack")
instance("Shelf", kit, collection=rack, location=(0, 0, 2), rotation_euler=(0, 0, math.pi / 2))
instance("Nested", rack, location=(0, 8, 0), scale=(2, 2, 2), hide_viewport=True)
instance("UnseenKit", kit, hide_render=True)

# Instances on vertices, on faces and on particles.
verts = add("Verts", two_points("Verts"), location=(0, 12, 0), instance_type="VERTS")
add("Coin", box, verts)["tags"] = "coin"
lamps = add("Lamps", two_points("Lamps"), location=(6, 12, 3), instance_type="VERTS")
add("Bulb", bpy.data.lights.new("Bulb", "POINT"), lamps)
faces = add("Faces", square("Faces"), location=(0, 16, 0), instance_type="FACES", use_instance_faces_scale=True)
faces.show_instancer_for_render = False
add("Tile", box, faces)
rock = add("Rock", cube("Rock"), location=(-9, 0, 0), hide_render=True)
lawn = add("Lawn", square("Lawn"), location=(0, 20, 0))
lawn.modifiers.new("Hair", "PARTICLE_SYSTEM")
hair = lawn.particle_systems[0].settings
hair.type, hair.count, hair.emit_from, hair.use_emit_random, hair.hair_length = "HAIR", 4, "VERT", False, 1
hair.render_type, hair.instance_object, hair.particle_size, hair.display_percentage = "OBJECT", rock, 0.5, 50

# Geometry nodes.
scatter(add("Made", two_points("Made"), location=(0, 24, 0)), "GeometryNodeMeshCube", 0)
bpy.data.objects["Made"].modifiers[0].show_viewport = False
field = add("Field", square("Field"), location=(6, 24, 0))
scatter(field, "GeometryNodeObjectInfo", "Geometry", keeps_itself=True, Object=rock, As_Instance=True)
scatter(add("Kits", two_points("Kits"), location=(12, 24, 0)), "GeometryNodeCollectionInfo", 0, Collection=kit)
patch = group("Patch")
scatter(add("Sown", two_points("Sown"), collection=patch, location=(0, 0, 1)), "GeometryNodeMeshCube", 0)
instance("Garden", patch, location=(18, 24, 0))

# What is no mesh.
for name, x in (("Blob", 0), ("Blob.001", 4)):
    add(name, bpy.data.metaballs.new(name), location=(x, 28, 0)).data.elements.new().radius = 1
bpy.data.metaballs["Blob"].resolution = 0.1
wire = bpy.data.curves.new("Wire", "CURVE")
wire.dimensions, wire.bevel_depth = "3D", 0.25
wire.splines.new("POLY").points.add(1)
wire.splines[0].points[1].co = (2, 0, 0, 1)
add("Pipe", wire, location=(0, 32, 0), hide_viewport=True)
path = wire.copy()
path.bevel_depth = 0
scatter(add("Fence", path, location=(6, 32, 0)), "GeometryNodeMeshCube", 0)
words = add("Words", two_points("Words"), location=(16, 32, 0), instance_type="VERTS")
add("Word", bpy.data.curves.new("Word", "FONT"), words)["tags"] = "word"
add("Sign", bpy.data.curves.new("Sign", "FONT"), location=(12, 32, 0)).data.body = "I"

# A rig that is only instanced, with clips that start neither at frame 0 nor within the scene's range.
scene.render.fps, scene.render.fps_base, scene.frame_end = 30, 1.25, 20
troop = group("Troop", scene.collection)
rig = add("Guard", bpy.data.armatures.new("Guard"), collection=troop)
bpy.context.view_layer.objects.active = rig
bpy.ops.object.mode_set(mode="EDIT")
rig.data.edit_bones.new("Spine").tail = (0, 0, 1)
bpy.ops.object.mode_set(mode="OBJECT")
skin = add("Skin", cube("Skin"), rig, troop, location=(0, 0, 0.5), hide_select=True)
skin.vertex_groups.new(name="Spine").add(range(8), 1, "REPLACE")
skin.modifiers.new("Armature", "ARMATURE").object = rig
spine = rig.pose.bones["Spine"]
for name, frames in (("Early", (-6, 6)), ("Late", (100, 148)), ("Hop", (1, 25))):
    for frame, height in zip(frames, (0, 1), strict=True):
        spine.location.y = height
        spine.keyframe_insert("location", frame=frame)
    action = rig.animation_data.action
    action.name = name
    if name != "Hop":
        track = rig.animation_data.nla_tracks.new()
        track.name, track.mute = "[Action Stash]", True
        track.strips.new(name, frames[0], action)
        rig.animation_data.action = None
rig.hide_render = rig.hide_viewport = True
bpy.context.view_layer.layer_collection.children["Troop"].exclude = True
instance("Left", troop, location=(0, 36, 0))
instance("Right", troop, location=(4, 36, 0))
scatter(add("Army", two_points("Army"), location=(8, 36, 0)), "GeometryNodeCollectionInfo", 0, Collection=troop)


def light(name, kind, **attributes):
    """Only in a Blender that has all the attributes."""
    data = bpy.data.lights.new(name, kind)
    if all(hasattr(data, key) for key in attributes):
        for key, value in attributes.items():
            setattr(data, key, value)
        return add(name, data, location=(0, 0, 9), scale=(2, 1, 1))
    return None


# The watts that give an intensity of 1.
one = 4 * math.pi**2
light("Exposed", "POINT", energy=one, exposure=2)
light("Warm", "POINT", energy=one, use_temperature=True, temperature=2856)
light("Globe", "POINT", energy=one, normalize=False, shadow_soft_size=0.5)
light("Panel", "AREA", energy=math.pi**2, normalize=False, shape="RECTANGLE", size=2, size_y=3)
emission = light("Noded", "POINT", energy=one, use_nodes=True).data.node_tree.nodes["Emission"]
emission.inputs["Strength"].default_value, emission.inputs["Color"].default_value = 3, (1, 0.5, 0, 1)

scene.frame_set(1)
bpy.ops.wm.save_as_mainfile(filepath=blend_file)
