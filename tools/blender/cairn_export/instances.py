"""What Blender draws that is no object of the scene: instances from geometry nodes, particles, vertices and faces."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any

import bpy

# Fills the levels of an instance's `persistent_id` that it does not have.
NO_LEVEL = 2**31 - 1


@dataclass
class Instance:
    # In its instancer's space.
    matrix: Any
    # A whole object, or a copy of a mesh that no object has. A curve or a text has both.
    source: Any = None
    mesh: Any = None


@dataclass
class Instances:
    by_instancer: dict[Any, list[Instance]] = field(default_factory=dict)
    # Copies of the meshes that curves, text and metaballs come to.
    own_meshes: dict[Any, Any] = field(default_factory=dict)

    def sources(self) -> set[Any]:
        return {each.source for found in self.by_instancer.values() for each in found} - {None}


def instanced_by(source: Any) -> Any:
    return source.instance_collection if source.instance_type == "COLLECTION" else None


def with_instanced(objects: Any) -> set[Any]:
    found = set(objects)
    for collection in {instanced_by(each) for each in objects} - {None}:
        found.update(with_instanced(collection.all_objects))
    return found


def copy_mesh(undo: ExitStack, evaluated: Any) -> Any:
    """It lasts until `undo` is closed."""
    mesh = bpy.data.meshes.new_from_object(evaluated)
    undo.callback(bpy.data.meshes.remove, mesh)
    return mesh


def find_instances(undo: ExitStack) -> Instances:
    """Of each object in the view layer, but for collection instances, which are exported as the tree that they are."""
    graph = bpy.context.evaluated_depsgraph_get()
    found = Instances()
    copies: dict[int, Any] = {}
    # An item is valid only until the next, so all that is needed of it is copied.
    for item in graph.object_instances:
        if not item.is_instance or instanced_by(item.parent.original) or item.matrix_world.determinant() == 0:
            continue
        instancer, source = item.parent.original, item.object.original
        instance = Instance(item.parent.matrix_world.inverted_safe() @ item.matrix_world)
        is_whole = source != instancer and item.object.type == source.type
        if is_whole and (source.type != "MESH" or item.object.data == source.evaluated_get(graph).data):
            instance.source = source
        elif item.object.type == "MESH" and item.object.data.polygons:
            address = item.object.data.as_pointer()
            if address not in copies:
                copies[address] = copy_mesh(undo, item.object)
            instance.mesh = copies[address]
            if source == instancer and source.type != "MESH" and item.persistent_id[1] == NO_LEVEL:
                found.own_meshes[source] = instance.mesh
                continue
            # The triangles of a curve or a text are the item after it.
            last = found.by_instancer.get(instancer, [instance])[-1]
            if source.type != "MESH" and (last.source, last.mesh, last.matrix) == (source, None, instance.matrix):
                last.mesh = instance.mesh
                continue
        else:
            continue
        found.by_instancer.setdefault(instancer, []).append(instance)
    return found
