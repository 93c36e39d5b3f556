"""The current scene as a `.scene.json` and the `.glb` files that it needs."""

from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import bpy
from mathutils import Matrix

from . import bodies, models, parts, visibility
from .glb import Glb
from .instances import Instances, copy_mesh, find_instances, instanced_by, with_instanced
from .placing import own_axes, place, socket_fields
from .project import SCENE_SUFFIX, ExportError, Json, check_replaceable, model_id, scene_text, write_if_changed

# Without triangles of their own, unless geometry nodes give them some.
NOT_DRAWN = ("CURVES", "POINTCLOUD", "VOLUME", "GPENCIL", "GREASEPENCIL")


def by_name(objects: Any) -> list[Any]:
    return sorted(objects, key=lambda each: (each.name, each.name_full))


class Exporter:
    def __init__(self, folder: Path, name: str, instances: Instances, undo: ExitStack) -> None:
        self.folder = folder
        self.name = name
        self.instances = instances
        self.undo = undo
        self.warnings: list[str] = []
        self.files: dict[Path, bytes] = {}
        # By object, or by copy of a mesh: the ID of its Model.
        self.assets: dict[Any, str] = {}
        # By mesh object: the rig whose model holds it.
        self.rig_of: dict[Any, Any] = {}
        # By name: the meshes that the glTF exporter does not find by itself.
        self.generated: dict[str, Any] = {}
        # By object: the ID of the model that its hull or mesh shape is made from.
        self.colliders: dict[Any, str] = {}

    def add_file(self, stem: str, glb: Glb) -> str:
        path = self.folder / f"{stem}.glb"
        self.files[path] = glb.to_bytes()
        return model_id(path)

    def add_file_of(self, source: Any, glb: Glb) -> str:
        stem = f"{self.name}.{bpy.path.clean_name(source.name)}"
        while self.folder / f"{stem}.glb" in self.files:
            stem += "_"
        return self.add_file(stem, glb)

    def export_models(self, objects: set[Any], rendered: set[Any]) -> None:
        drawn = [each for each in by_name(rendered) if each.type in models.DRAWN]
        rigs = [each for each in by_name(objects) if each.type == "ARMATURE"]
        if not drawn and not rigs:
            return
        whole = models.export_glb(drawn, selected_only=False)
        meshes = whole.name_meshes(models.modified_among(drawn))
        whole_id = self.add_file(self.name, whole)
        # The whole file also has each instance, and what is excluded from the view layer.
        is_plain = not self.instances.by_instancer and not any(map(instanced_by, objects))
        is_plain &= meshes.keys() <= {each.name for each in drawn}
        shared: dict[Any, str] = {}
        for rig in rigs:
            members = models.members_of(rig, drawn)
            self.rig_of |= dict.fromkeys(members, rig)
            looks = (rig.data, frozenset(member.data for member in members))
            if len(rigs) == 1 and members == drawn and rig.matrix_world == Matrix() and is_plain:
                shared[looks] = whole_id
            elif looks not in shared:
                glb = models.export_rig(rig, members)
                shared[looks] = self.add_file_of(rig, glb)
            self.assets[rig] = shared[looks]
        # Objects from two libraries can have one name, which then says nothing of their meshes.
        namesakes = Counter(each.name for each in bpy.data.objects)
        for each in drawn:
            if each in self.rig_of:
                continue
            if models.has_own_clips(each):
                self.assets[each] = self.add_file_of(each, models.export_animated(each))
            elif each.name in meshes and namesakes[each.name] == 1:
                self.assets[each] = f"{whole_id}#{meshes[each.name]}"

    def export_colliders(self, objects: set[Any]) -> None:
        """A body that is drawn shares its Model's mesh. Others, and the pieces of compounds, get a file of copies."""
        copies = {}
        for each in filter(bodies.needs_model, by_name(objects)):
            if each in self.assets and bodies.has_own_body(each) and not models.has_own_clips(each):
                self.colliders[each] = self.assets[each]
                continue
            mesh = copies[f"{each.name}.collider"] = copy_mesh(self.undo, bodies.evaluated(each))
            mesh.materials.clear()
            mesh.transform(bodies.into_body(each))
            if bodies.into_body(each).is_negative:
                mesh.flip_normals()
            self.colliders[each] = f"{model_id(self.folder / f'{self.name}-colliders.glb')}#{each.name}.collider"
        if copies:
            self.add_file(f"{self.name}-colliders", models.export_meshes(copies))

    def generated_model(self, name: str, mesh: Any) -> str:
        if mesh not in self.assets:
            # Objects from two libraries can have one name.
            while name in self.generated:
                name += "@"
            self.generated[name] = mesh
            self.assets[mesh] = f"{model_id(self.folder / f'{self.name}-generated.glb')}#{name}"
        return self.assets[mesh]

    def model_of(self, source: Any) -> str | None:
        if source not in self.assets:
            mesh = self.instances.own_meshes.get(source)
            if source.type == "MESH" and bodies.evaluated(source).data.polygons:
                mesh = copy_mesh(self.undo, bodies.evaluated(source))
            if mesh:
                self.assets[source] = self.generated_model(source.name, mesh)
            elif source.type in NOT_DRAWN and source not in self.instances.by_instancer:
                self.warnings.append(f"{source.name}: it has no triangles, so it is not drawn: convert it to a mesh")
        return self.assets.get(source)

    def add_parts(self, source: Any, is_drawn: bool, entity: Json) -> None:
        if is_drawn and "prefab" not in source and (asset := self.model_of(source)):
            entity["Model"] = {"asset": asset}
        if is_drawn and source.type == "LIGHT":
            entity["Light"] = parts.light_fields(source)
        if source.type == "CAMERA":
            entity["Camera"] = parts.camera_fields(source.data, source == bpy.context.scene.camera)
        if bodies.has_own_body(source):
            entity["Body"] = bodies.body_fields(source, self.colliders, self.warnings)
        parts.add_custom_properties(source, entity)

    def instance_entities(self, instancer: Any) -> list[Json]:
        instances = self.instances.by_instancer.get(instancer, [])
        sources = {each.source for each in instances} - {None}
        # Blender lists a rig's meshes, and what a prefab stands in for, as instances of their own.
        replaced = {each for each in sources if self.rig_of.get(each) in sources}
        for each in sources:
            if "prefab" in each and instanced_by(each):
                replaced |= with_instanced(instanced_by(each).all_objects)
        # Only the instancer's scale counts, and its position would cost precision.
        scaled = Matrix.Diagonal([*(side or 1 for side in instancer.matrix_world.to_scale()), 1])
        into_scaled = parts.Y_UP @ scaled.inverted()
        numbers: dict[Any, int] = {}
        found = []
        for instance in instances:
            source = instance.source
            if source in replaced:
                continue
            name = source.name if source else f"{instancer.name}@{numbers.setdefault(instance.mesh, len(numbers) + 1)}"
            entity: Json = {"name": name}
            if instance.mesh and not (source and "prefab" in source):
                entity["Model"] = {"asset": self.generated_model(name, instance.mesh)}
            if source:
                self.add_parts(source, source.type in ("MESH", "ARMATURE", "LIGHT"), entity)
            found.append(place(entity, scaled @ instance.matrix @ own_axes(source), into_scaled, self.warnings))
        return found

    def entities(self, objects: set[Any], rendered: set[Any], parent: Any, into_parent: Any) -> list[Json]:
        """Those of `objects` that are right under `parent`, or with None, under no other of them."""
        found = []
        for source in by_name(parent.children if parent else (each for each in objects if each.parent not in objects)):
            if source not in objects:
                continue
            if (source in self.rig_of and not models.has_own_parts(source)) or visibility.is_template(source):
                found += self.entities(objects, rendered, source, into_parent)
            else:
                found.append(self.entity(objects, rendered, source, into_parent))
        return found

    def entity(self, objects: set[Any], rendered: set[Any], source: Any, into_parent: Any) -> Json:
        frame = source.matrix_world @ own_axes(source)
        entity: Json = {"name": source.name}
        # A mesh of a rig's is drawn by the rig.
        self.add_parts(source, self.is_drawn(source, rendered) and source not in self.rig_of, entity)
        rig = source.parent if source.parent_type == "BONE" and source.parent in objects else None
        if rig and "prefab" not in rig and self.is_drawn(rig, rendered) and source.parent_bone in rig.pose.bones:
            entity.setdefault("Socket", socket_fields(source, rig))
        entity["children"] = self.entities(objects, rendered, source, frame.inverted_safe())
        if "prefab" not in source:
            entity["children"] += self.instanced_entities(source, rendered)
        return place(entity, frame, into_parent, self.warnings)

    def is_drawn(self, source: Any, rendered: set[Any]) -> bool:
        members = [each for each, rig in self.rig_of.items() if rig == source] if source.type == "ARMATURE" else []
        return not rendered.isdisjoint(members or [source]) and visibility.draws_itself(source)

    def instanced_entities(self, source: Any, rendered: set[Any]) -> list[Json]:
        collection = instanced_by(source)
        if not collection:
            return self.instance_entities(source) if source in rendered else []
        shown = visibility.rendered_in(collection) if source in rendered else set()
        from_collection = parts.Y_UP @ Matrix.Translation(-collection.instance_offset)
        return self.entities(set(collection.all_objects), shown, None, from_collection)


def export_files(folder: Path, name: str, undo: ExitStack) -> Exporter:
    scene, layer = bpy.context.scene, bpy.context.view_layer
    visibility.show_in_viewports(undo)
    in_layer, rendered = set(layer.objects), visibility.rendered_in_layer(layer.layer_collection)
    objects = with_instanced(in_layer)
    with visibility.changes() as for_instances:
        visibility.link_to_scene(for_instances, objects)
        visibility.show_as_rendered(for_instances)
        instances = find_instances(undo)
    in_instances = (visibility.rendered_in(instanced_by(each)) for each in objects if instanced_by(each))
    rendered_anywhere = rendered.union(instances.sources(), *in_instances)
    objects |= instances.sources()

    exporter = Exporter(folder, name, instances, undo)
    exporter.export_models(objects, rendered_anywhere)
    visibility.link_to_scene(undo, objects - in_layer)
    exporter.export_colliders(objects)
    root: Json = {"version": 1, "name": name}
    if scene.world and (environment := parts.environment_fields(scene.world)):
        root["Environment"] = environment
    parts.add_custom_properties(scene, root)
    root["children"] = exporter.entities(in_layer, rendered, None, parts.Y_UP)
    if exporter.generated:
        exporter.add_file(f"{name}-generated", models.export_meshes(exporter.generated))
    exporter.files[folder / f"{name}{SCENE_SUFFIX}"] = (scene_text(root) + "\n").encode()
    return exporter


def export_scene(path: Path) -> list[str]:
    """Writes nothing unless all can be exported. Gives the warnings."""
    name = path.name.removesuffix(".json").removesuffix(".scene").removesuffix(".blend")
    if not name or path.is_dir():
        raise ExportError(f"'{path}' is no file's name: give one such as level{SCENE_SUFFIX}")
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    with visibility.changes() as undo:
        exporter = export_files(path.parent.resolve(), name, undo)
    for file in exporter.files:
        check_replaceable(file)
    for file, contents in exporter.files.items():
        write_if_changed(file, contents)
    return sorted(set(exporter.warnings))
