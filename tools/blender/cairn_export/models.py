"""Meshes, materials, rigs and clips, through Blender's own glTF exporter."""

import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

from .glb import Glb
from .parts import Y_UP, game_properties
from .visibility import changes, link_to_scene, override, select_only

DRAWN = ("MESH", "CURVE", "SURFACE", "FONT", "META")


def export_glb(objects: list[Any], selected_only: bool, clips: bool = True) -> Glb:
    wishes = {
        "export_format": "GLB",
        "use_selection": selected_only,
        "use_active_scene": True,
        "use_renderable": not selected_only,
        "export_cameras": False,
        "export_lights": False,
        "export_animations": clips,
        # A clip is as long as its action, whatever the scene's range is.
        "export_frame_range": False,
        # Applying loses shape keys, so it is done only where there is something to apply.
        "export_apply": bool(modified_among(objects)),
    }
    known = bpy.ops.export_scene.gltf.get_rna_type().properties.keys()
    scene = bpy.context.scene
    fps_base = scene.render.fps_base
    with changes() as undo, tempfile.TemporaryDirectory() as folder:
        # Sampling the clips moves the scene through time.
        undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        # The rate is fps / fps_base, but the exporter ignores the base or multiplies by it, by its version.
        override(undo, scene.render, fps_base=1)
        for each in bpy.data.objects:
            # The exporter would leave the skins of a rig that renders do not show without their bones.
            if each.type == "ARMATURE":
                override(undo, each, hide_render=False)
            # It would add each instance of a selected object.
            if selected_only and each.instance_type != "NONE":
                override(undo, each, instance_type="NONE")
        bpy.context.view_layer.update()
        path = Path(folder) / "model.glb"
        bpy.ops.export_scene.gltf(filepath=str(path), **{key: wish for key, wish in wishes.items() if key in known})
        glb = Glb.parse(path.read_bytes())
    glb.retime_clips(fps_base)
    return glb


def modified_among(objects: list[Any]) -> set[str]:
    return {each.name for each in objects if any(modifier.type != "ARMATURE" for modifier in each.modifiers)}


def has_own_parts(source: Any) -> bool:
    return bool(source.rigid_body or game_properties(source))


def has_own_clips(source: Any) -> bool:
    return source.type == "MESH" and any(key.split(".")[0] == "Animator" for key in game_properties(source))


def members_of(rig: Any, objects: list[Any]) -> list[Any]:
    """The meshes that an armature deforms, and those under it that have no parts of their own."""

    def is_deformed(each: Any) -> bool:
        return any(modifier.type == "ARMATURE" and modifier.object == rig for modifier in each.modifiers)

    under = set(rig.children_recursive)
    for each in filter(has_own_parts, rig.children_recursive):
        under -= {each, *each.children_recursive}
    return [each for each in objects if each.type == "MESH" and (each in under or is_deformed(each))]


def unparent(undo: ExitStack, source: Any) -> None:
    # Setting the parent resets its type and its inverse.
    for name in ("matrix_basis", "matrix_parent_inverse"):
        undo.callback(setattr, source, name, getattr(source, name).copy())
    undo.callback(setattr, source, "parent_type", source.parent_type)
    override(undo, source, parent=None)


def export_rig(rig: Any, members: list[Any]) -> Glb:
    """The rig and its members alone, in the rig's own space."""
    under = rig.children_recursive
    # Curves and text under it are entities of their own.
    chosen = [rig, *members, *(each for each in under if each.type not in DRAWN and not each.hide_render)]
    into_rig = rig.matrix_world.inverted_safe()
    places = {rig: Matrix()} | {each: into_rig @ each.matrix_world for each in members if each not in under}
    with changes() as undo:
        link_to_scene(undo, chosen)
        for each, place in places.items():
            unparent(undo, each)
            each.matrix_basis = place
        bpy.context.view_layer.update()
        select_only(undo, chosen)
        glb = export_glb(members, selected_only=True)
    glb.name_meshes(modified_among(members))
    return glb


def export_animated(source: Any) -> Glb:
    """One object with its clips, in the space that it has at the current frame."""
    basis = Y_UP @ source.matrix_basis @ Y_UP.inverted()
    with changes() as undo:
        link_to_scene(undo, [source])
        unparent(undo, source)
        bpy.context.view_layer.update()
        select_only(undo, [source])
        glb = export_glb([source], selected_only=True)
    position, turn, scale = basis.decompose()
    turn.invert()
    glb.add_root({"translation": list(-position)})
    glb.add_root({"rotation": [*turn[1:], turn.w]})
    glb.add_root({"scale": [1 / (side or 1) for side in scale]})
    return glb


def export_meshes(meshes: dict[str, Any]) -> Glb:
    """Meshes that are no object's, under these names."""
    with changes() as undo:
        holders = {bpy.data.objects.new("Cairn export", mesh): name for name, mesh in meshes.items()}
        for holder in holders:
            undo.callback(bpy.data.objects.remove, holder)
        link_to_scene(undo, holders)
        select_only(undo, holders)
        glb = export_glb([], selected_only=True, clips=False)
        names = {holder.name: name for holder, name in holders.items()}
    for node in glb.document["nodes"]:
        node["name"] = glb.document["meshes"][node["mesh"]]["name"] = names[node["name"]]
    return glb
