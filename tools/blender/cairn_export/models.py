"""Meshes, materials, rigs and clips, through Blender's own glTF exporter."""

import json
import struct
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

from .project import Json


@dataclass
class Glb:
    contents: bytes
    # For each object with a mesh, that mesh's name in the file.
    meshes: dict[str, str]


def name_meshes(document: Json, modified: set[str]) -> dict[str, str]:
    """Makes the names unique in a way that stays the same from one export to the next.

    Objects that share a mesh still get one each if their modifiers or materials differ. The plain name goes to one
    with no modifiers.
    """
    users = sorted((node["name"], node["mesh"]) for node in document.get("nodes", []) if "mesh" in node)
    users.sort(key=lambda user: user[0] in modified)
    names: dict[int, str] = {}
    taken: set[str] = set()
    for user, index in users:
        if index not in names:
            wish = document["meshes"][index].get("name", user)
            names[index] = document["meshes"][index]["name"] = f"{wish}@{user}" if wish in taken else wish
            taken.add(wish)
    return {user: names[index] for user, index in users}


def export_glb(objects: list[Any], selected_only: bool) -> Glb:
    modified = {each.name for each in objects if any(modifier.type != "ARMATURE" for modifier in each.modifiers)}
    wishes = {
        "export_format": "GLB",
        "use_selection": selected_only,
        "use_active_scene": True,
        "use_renderable": True,
        "export_cameras": False,
        "export_lights": False,
        # Applying loses shape keys, so it is done only where there is something to apply.
        "export_apply": bool(modified),
    }
    known = bpy.ops.export_scene.gltf.get_rna_type().properties.keys()
    frame = bpy.context.scene.frame_current
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.glb"
        bpy.ops.export_scene.gltf(filepath=str(path), **{key: wish for key, wish in wishes.items() if key in known})
        stored = path.read_bytes()
    # Sampling the clips has moved the scene through time.
    bpy.context.scene.frame_set(frame)
    json_end = 20 + struct.unpack_from("<I", stored, 12)[0]
    document = json.loads(stored[20:json_end])
    meshes = name_meshes(document, modified)
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    size = 20 + len(text) + len(stored) - json_end
    return Glb(struct.pack("<4sIII4s", b"glTF", 2, size, len(text), b"JSON") + text + stored[json_end:], meshes)


def members_of(rig: Any, objects: list[Any]) -> list[Any]:
    """What moves with an armature's bones: the meshes under it, and those that it deforms."""

    def is_deformed(each: Any) -> bool:
        return any(modifier.type == "ARMATURE" and modifier.object == rig for modifier in each.modifiers)

    under = set(rig.children_recursive)
    return [each for each in objects if each.type == "MESH" and (each in under or is_deformed(each))]


@contextmanager
def alone_at_origin(rig: Any, members: list[Any]) -> Iterator[None]:
    """Selects only the rig and its members, and puts them in the rig's own space. Everything is then put back."""
    layer, scene_objects = bpy.context.view_layer, bpy.context.scene.collection.objects
    chosen = [rig, *rig.children_recursive, *members]
    loose = [rig, *(each for each in members if each not in rig.children_recursive)]
    linked = {each for each in chosen if each.name not in scene_objects}
    before = [(each, each.parent, each.matrix_parent_inverse.copy(), each.matrix_basis.copy()) for each in loose]
    selected = [each for each in layer.objects if each.select_get()]
    into_rig = rig.matrix_world.inverted_safe()
    places = [Matrix() if each == rig else into_rig @ each.matrix_world for each in loose]
    for each in linked:
        scene_objects.link(each)
    hidden = [each for each in chosen if each.hide_get()]
    try:
        for each, place in zip(loose, places, strict=True):
            each.parent, each.matrix_basis = None, place
        for each in hidden:
            each.hide_set(False)
        layer.update()
        for each in layer.objects:
            each.select_set(each in chosen)
        yield
    finally:
        for each, parent, parent_inverse, basis in before:
            each.parent, each.matrix_parent_inverse, each.matrix_basis = parent, parent_inverse, basis
        for each in hidden:
            each.hide_set(True)
        for each in layer.objects:
            each.select_set(each in selected)
        for each in linked:
            scene_objects.unlink(each)
        layer.update()


def export_copies(places: dict[Any, Any]) -> Glb:
    """The triangles alone of each object's mesh, moved by its matrix, whether it is drawn or not."""
    layer, graph = bpy.context.view_layer, bpy.context.evaluated_depsgraph_get()
    selected = [each for each in layer.objects if each.select_get()]
    copies: dict[str, Any] = {}
    try:
        for source, place in places.items():
            mesh = bpy.data.meshes.new_from_object(source.evaluated_get(graph))
            mesh.name = f"{source.name}.collider"
            copies[source.name] = bpy.data.objects.new(mesh.name, mesh)
            mesh.materials.clear()
            mesh.transform(place)
            if place.is_negative:
                mesh.flip_normals()
        for copy in copies.values():
            bpy.context.scene.collection.objects.link(copy)
        layer.update()
        for each in layer.objects:
            each.select_set(each in copies.values())
        glb = export_glb(list(copies.values()), selected_only=True)
        return Glb(glb.contents, {name: glb.meshes[copy.name] for name, copy in copies.items()})
    finally:
        for copy in copies.values():
            # Its object goes with it.
            bpy.data.meshes.remove(copy.data)
        layer.update()
        for each in selected:
            each.select_set(True)
