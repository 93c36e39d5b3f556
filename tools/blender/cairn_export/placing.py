"""Where an entity stands under its parent."""

from typing import Any

from mathutils import Matrix

from .parts import Y_UP, numbers, pose_fields
from .project import Json


def own_axes(source: Any) -> Any:
    """A mesh's own axes are turned as it is exported. A camera or a light already looks along its -Z."""
    return Matrix() if source and source.type in ("CAMERA", "LIGHT") else Y_UP.inverted()


def is_sheared(matrix: Any) -> bool:
    x, y, z = (axis.normalized() for axis in matrix.to_3x3().col)
    return bool(max(abs(x.dot(y)), abs(y.dot(z)), abs(z.dot(x))) > 1e-3)


def place(entity: Json, frame: Any, into_parent: Any, warnings: list[str]) -> Json:
    """Gives the entity its pose, and returns it or a new parent of it.

    A turned child of an unevenly scaled parent needs a shear to keep its shape, and a pose has none. So an entity
    between them undoes the parent's scale.
    """
    local = into_parent @ frame
    # A Socket must lie right under its rig.
    if not is_sheared(local) or "Socket" in entity:
        return {"name": entity["name"], **pose_fields(local), **entity}
    undoing = [row.length for row in into_parent.to_3x3().row]
    local = Matrix.Diagonal([*undoing, 1]).inverted_safe() @ local
    if is_sheared(local):
        warnings.append(f"{entity['name']}: it is sheared, which an entity cannot be: apply its parent's scale")
    child = {"name": entity["name"], **pose_fields(local), **entity}
    return {"name": f"{entity['name']}@unscaled", "scale": numbers(undoing), "children": [child]}


def socket_fields(source: Any, rig: Any) -> Json:
    """For an object that is parented to a bone. A Socket's offset is in the units of its parent, the rig."""
    into_rig = rig.matrix_world.inverted_safe()
    position, turn, _ = rig.pose.bones[source.parent_bone].matrix.decompose()
    joint = Matrix.LocRotScale(position, turn, None)
    pose = pose_fields(joint.inverted() @ into_rig @ source.matrix_world @ own_axes(source))
    pose.pop("scale", None)
    return {"joint": source.parent_bone, **pose}
