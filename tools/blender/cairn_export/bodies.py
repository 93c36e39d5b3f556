"""A rigid body as a `Body` and its shapes."""

import math
from typing import Any

import bpy
from mathutils import Matrix, Vector

from .parts import Y_UP, numbers, pose_fields, rounded
from .project import ExportError, Json


def evaluated(source: Any) -> Any:
    return source.evaluated_get(bpy.context.evaluated_depsgraph_get())


def has_own_body(source: Any) -> bool:
    parent_body = source.parent.rigid_body if source.parent else None
    return bool(source.rigid_body) and not (parent_body and parent_body.collision_shape == "COMPOUND")


def into_body(source: Any) -> Any:
    """From the space of a rigid body, which may be a piece of a compound, to that of the whole."""
    return Matrix() if has_own_body(source) else into_body(source.parent) @ source.matrix_local


def needs_model(source: Any) -> bool:
    kind = source.rigid_body.collision_shape if source.rigid_body else None
    return kind in ("MESH", "CONVEX_HULL") and len(evaluated(source).data.polygons) > 0


def is_flat(source: Any) -> bool:
    mesh = evaluated(source).data
    face = max(mesh.polygons, key=lambda polygon: polygon.area)
    offsets = [vertex.co - face.center for vertex in mesh.vertices]
    return bool(max(abs(offset.dot(face.normal)) for offset in offsets) <= 1e-4 * max(offsets).length)


def fitted_shape(source: Any) -> Json:
    """A simple solid, fitted to the object's bounding box."""
    kind, place = source.rigid_body.collision_shape, into_body(source)
    corners = [Vector(corner) for corner in evaluated(source).bound_box]
    low, high = corners[0], corners[6]
    pose = pose_fields(Y_UP @ place @ Matrix.Translation((low + high) / 2) @ Y_UP.inverted())
    pose.pop("scale", None)
    x, z, y = (max(abs(side * scale), 0.002) for side, scale in zip(high - low, place.to_scale(), strict=True))
    if kind == "SPHERE":
        return {"type": "sphere", "radius": rounded(max(x, y, z) / 2), **pose}
    if kind in ("CAPSULE", "CYLINDER", "CONE"):
        height = max(x, y, z) if kind == "CAPSULE" else y
        return {"type": kind.lower(), "radius": rounded(max(x, z) / 2), "height": rounded(height), **pose}
    return {"type": "box", "size": numbers((x, y, z)), **pose}


def shapes_of(source: Any, is_dynamic: bool, colliders: dict[Any, str], warnings: list[str]) -> list[Json]:
    kind = source.rigid_body.collision_shape
    if kind == "COMPOUND":
        children = sorted((child for child in source.children if child.rigid_body), key=lambda child: child.name)
        return [shape for child in children for shape in shapes_of(child, is_dynamic, colliders, warnings)]
    if source not in colliders:
        return [fitted_shape(source)]
    if not is_dynamic and (kind == "MESH" or is_flat(source)):
        return [{"type": "mesh", "model": colliders[source]}]
    if is_flat(source):
        return [fitted_shape(source)]
    if kind == "MESH":
        warnings.append(f"{source.name}: an active body cannot have a mesh shape, so its convex hull is used")
    return [{"type": "hull", "model": colliders[source]}]


def body_fields(source: Any, colliders: dict[Any, str], warnings: list[str]) -> Json:
    """`colliders` has the ID of a model, in its body's space, for each object that `needs_model`."""
    body = source.rigid_body
    motion = "kinematic" if body.kinematic else "dynamic" if body.type == "ACTIVE" and body.enabled else "static"
    shapes = shapes_of(source, motion == "dynamic", colliders, warnings)
    if not shapes:
        raise ExportError(f"{source.name}: its shape is Compound Parent, and none of its children is a rigid body")
    fields = {
        "motion": motion,
        "shapes": shapes,
        "friction": rounded(body.friction),
        "restitution": rounded(min(body.restitution, 1)),
    }
    if motion == "dynamic":
        # Blender gives the share of the speed that is lost in a second.
        linear, angular = (-math.log(max(1 - share, 1e-9)) for share in (body.linear_damping, body.angular_damping))
        fields |= {"mass": rounded(body.mass), "linear_damping": rounded(linear), "angular_damping": rounded(angular)}
    return fields
