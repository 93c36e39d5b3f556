"""The current scene as a `.scene.json` and the `.glb` files that it needs."""

from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

from . import bodies, models, parts
from .project import SCENE_SUFFIX, ExportError, Json, model_id, scene_text, write_if_changed

DRAWN = ("MESH", "CURVE", "SURFACE", "FONT", "META")


def by_name(objects: Any) -> list[Any]:
    return sorted(objects, key=lambda each: each.name)


def instanced_by(source: Any) -> Any:
    return source.instance_collection if source.instance_type == "COLLECTION" else None


def with_instanced(objects: Any) -> list[Any]:
    found = set(objects)
    for collection in {instanced_by(each) for each in objects} - {None}:
        found.update(with_instanced(collection.all_objects))
    return by_name(found)


class Exporter:
    def __init__(self, folder: Path, name: str) -> None:
        self.folder = folder
        self.name = name
        self.warnings: list[str] = []
        self.files: dict[Path, bytes] = {}
        # By object: the ID of its Model.
        self.assets: dict[Any, str] = {}
        # The meshes that a rig's model holds.
        self.in_rigs: set[Any] = set()
        # By object: the ID of the model that its hull or mesh shape is made from.
        self.colliders: dict[Any, str] = {}

    def add_file(self, stem: str, glb: models.Glb) -> str:
        path = self.folder / f"{stem}.glb"
        self.files[path] = glb.contents
        return model_id(path)

    def export_models(self, objects: list[Any]) -> None:
        drawn = [each for each in objects if each.type in DRAWN and not each.hide_render]
        rigs = [each for each in objects if each.type == "ARMATURE"]
        if not drawn and not rigs:
            return
        whole = models.export_glb(drawn, selected_only=False)
        whole_id = self.add_file(self.name, whole)
        shared: dict[Any, str] = {}
        for rig in rigs:
            members = models.members_of(rig, drawn)
            self.in_rigs.update(members)
            looks = (rig.data, frozenset(member.data for member in members))
            if len(rigs) == 1 and members == drawn and rig.matrix_world == Matrix():
                shared[looks] = whole_id
            elif looks not in shared:
                with models.alone_at_origin(rig, members):
                    glb = models.export_glb(members, selected_only=True)
                shared[looks] = self.add_file(f"{self.name}.{bpy.path.clean_name(rig.name)}", glb)
            self.assets[rig] = shared[looks]
        for each in drawn:
            if each.name in whole.meshes and each not in self.in_rigs:
                self.assets[each] = f"{whole_id}#{whole.meshes[each.name]}"

    def export_colliders(self, objects: list[Any]) -> None:
        """A body that is drawn shares its Model's mesh. Others, and the pieces of compounds, get a file of copies."""
        shaped = [each for each in objects if bodies.needs_model(each)]
        self.colliders = {
            each: self.assets[each] for each in shaped if each in self.assets and bodies.has_own_body(each)
        }
        if places := {each: bodies.into_body(each) for each in shaped if each not in self.colliders}:
            glb = models.export_copies(places)
            file_id = self.add_file(f"{self.name}-colliders", glb)
            self.colliders |= {each: f"{file_id}#{glb.meshes[each.name]}" for each in places}

    def entities(self, objects: Any, parent: Any, into_parent: Any) -> list[Json]:
        """Those of `objects` that are right under `parent`, or with None, under no other of them."""
        found = []
        for source in by_name(parent.children if parent else (each for each in objects if each.parent not in objects)):
            if source in self.in_rigs:
                found += self.entities(objects, source, into_parent)
            elif source in objects:
                found.append(self.entity(objects, source, into_parent))
        return found

    def entity(self, objects: Any, source: Any, into_parent: Any) -> Json:
        # A mesh's own axes are turned as it is exported. A camera or a light already looks along its -Z.
        own_axes = Matrix() if source.type in ("CAMERA", "LIGHT") else parts.Y_UP.inverted()
        frame = source.matrix_world @ own_axes
        entity: Json = {"name": source.name, **parts.pose_fields(into_parent @ frame)}
        if source in self.assets and "prefab" not in source:
            entity["Model"] = {"asset": self.assets[source]}
        if source.type == "LIGHT" and not source.hide_render:
            entity["Light"] = parts.light_fields(source.data)
        if source.type == "CAMERA":
            entity["Camera"] = parts.camera_fields(source.data, source == bpy.context.scene.camera)
        if bodies.has_own_body(source):
            entity["Body"] = bodies.body_fields(source, self.colliders, self.warnings)
        parts.add_custom_properties(source, entity)
        entity["children"] = self.entities(objects, source, frame.inverted_safe())
        if (collection := instanced_by(source)) and "prefab" not in source:
            from_collection = parts.Y_UP @ Matrix.Translation(-collection.instance_offset)
            entity["children"] += self.entities(set(collection.all_objects), None, from_collection)
        return entity


def export_scene(path: Path) -> list[str]:
    """Writes nothing unless all can be exported. Gives the warnings."""
    name = path.name.removesuffix(".json").removesuffix(".scene").removesuffix(".blend")
    if not name or path.is_dir():
        raise ExportError(f"'{path}' is no file's name: give one such as level{SCENE_SUFFIX}")
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.view_layer.update()
    scene, objects = bpy.context.scene, set(bpy.context.view_layer.objects)
    exporter = Exporter(path.parent.resolve(), name)
    exporter.export_models(with_instanced(objects))
    exporter.export_colliders(with_instanced(objects))

    root: Json = {"version": 1, "name": name}
    if scene.world and (environment := parts.environment_fields(scene.world)):
        root["Environment"] = environment
    parts.add_custom_properties(scene, root)
    root["children"] = exporter.entities(objects, None, parts.Y_UP)
    exporter.files[exporter.folder / f"{name}{SCENE_SUFFIX}"] = (scene_text(root) + "\n").encode()
    for file, contents in exporter.files.items():
        write_if_changed(file, contents)
    return sorted(set(exporter.warnings))
