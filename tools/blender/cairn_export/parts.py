"""An object's parts: from its light or camera, and from its custom properties."""

import json
import math
from typing import Any

import bpy
from mathutils import Matrix

from .project import ExportError, Json

# From Blender's axes, with Z up, to the engine's.
Y_UP = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))


def rounded(number: float) -> float:
    """To what a 32-bit float is sure of, so that an export of an unchanged scene is the same text."""
    return float(f"{round(number, 6):.7g}") + 0.0


def numbers(sequence: Any) -> list[float]:
    return [rounded(number) for number in sequence]


def pose_fields(matrix: Any) -> Json:
    position, turn, scale = matrix.decompose()
    fields = {"position": numbers(position), "rotation": numbers((*turn[1:], turn.w)), "scale": numbers(scale)}
    plain = {"position": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
    return {key: value for key, value in fields.items() if value != plain[key]}


def light_color(light: Any) -> list[float]:
    """With its temperature, and its Emission node's colour and strength where no other node gives them."""
    factors = [light.color]
    if getattr(light, "use_temperature", False):
        factors.append(light.temperature_color)
    output = light.node_tree.get_output_node("CYCLES") if light.node_tree and light.use_nodes else None
    for link in output.inputs["Surface"].links if output else ():
        if link.from_node.type == "EMISSION":
            color, strength = link.from_node.inputs["Color"], link.from_node.inputs["Strength"]
            factors.append([1] * 3 if color.is_linked else color.default_value)
            factors.append([1 if strength.is_linked else strength.default_value] * 3)
    return [max(math.prod(factor[channel] for factor in factors), 0) for channel in range(3)]


def light_fields(source: Any) -> Json:
    """As bright on a white matte surface as Cycles shows it."""
    light = source.data
    per_watt = {"SUN": 1 / math.pi, "AREA": 1 / math.pi**2}.get(light.type, 1 / (4 * math.pi**2))
    area = 1 if getattr(light, "normalize", True) else light.area(matrix_world=source.matrix_world)
    color = light_color(light)
    excess = max(*color, 1)
    intensity = max(light.energy, 0) * per_watt * area * excess * 2 ** getattr(light, "exposure", 0)
    fields = {
        "type": {"SUN": "directional", "POINT": "point"}.get(light.type, "spot"),
        "color": numbers(channel / excess for channel in color),
        "intensity": rounded(intensity),
        "shadows": light.use_shadow,
    }
    if light.type != "SUN":
        # Without a distance of its own, where a white surface would show a five-hundredth of full.
        reach = light.cutoff_distance if light.use_custom_distance else math.sqrt(intensity * 500)
        fields["range"] = rounded(max(reach, 0.01))
    if light.type == "SPOT":
        fields |= {"angle_degrees": rounded(math.degrees(light.spot_size / 2)), "softness": rounded(light.spot_blend)}
    elif light.type == "AREA":
        fields |= {"angle_degrees": 90, "softness": 1}
    return fields


def camera_fields(camera: Any, is_current: bool) -> Json:
    """The height of the view is that of the scene's render size."""
    render = bpy.context.scene.render
    aspect = render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y)
    fits_width = camera.sensor_fit == "HORIZONTAL" or (camera.sensor_fit == "AUTO" and aspect > 1)
    share = 1 / aspect if fits_width else 1
    fields: Json = {"current": True} if is_current else {}
    if camera.type == "ORTHO":
        fields |= {"projection": "orthographic", "height": rounded(camera.ortho_scale * share)}
    else:
        sensor = camera.sensor_height if camera.sensor_fit == "VERTICAL" else camera.sensor_width
        fields["fov_degrees"] = rounded(math.degrees(2 * math.atan(sensor * share / (2 * camera.lens))))
    return fields | {"near": rounded(max(camera.clip_start, 1e-4)), "far": rounded(camera.clip_end)}


def environment_fields(world: Any) -> Json | None:
    """Only for a world of one colour."""
    color = list(world.color)
    if world.node_tree:
        background = next((node for node in world.node_tree.nodes if node.type == "BACKGROUND"), None)
        if not background or background.inputs["Color"].is_linked:
            return None
        color = [
            part * background.inputs["Strength"].default_value for part in background.inputs["Color"].default_value[:3]
        ]
    return {"ambient": numbers(color), "background": numbers(color)}


def plain_value(value: Any) -> Any:
    """A custom property as JSON. An object becomes its name, and the words true and false booleans."""
    if isinstance(value, bpy.types.ID):
        return value.name
    if isinstance(value, str):
        return {"true": True, "false": False}.get(value, value)
    if hasattr(value, "keys"):
        return {key: plain_value(item) for key, item in value.items()}
    if isinstance(value, list) or hasattr(value, "to_list"):
        return [plain_value(item) for item in value]
    return rounded(value) if isinstance(value, float) else value


def is_game_property(key: str, value: Any) -> bool:
    """Other tools leave plain texts under names such as `Author` and `UDP3DSMAX`."""
    part, *path = key.split(".")
    is_note = not path and isinstance(value, str) and value.strip()[:1] not in ("", "{", "[")
    return key in ("tags", "prefab") or ("A" <= part[:1] <= "Z" and part.isidentifier() and not is_note)


def game_properties(source: Any) -> list[str]:
    return [key for key in sorted(source.keys()) if is_game_property(key, plain_value(source[key]))]


def add_custom_properties(source: Any, entity: Json) -> None:
    """`Part` and `Part.field`, over what the object has by itself; also `prefab` and `tags`."""
    for key in game_properties(source):
        value = plain_value(source[key])
        part, *path = key.split(".")
        if key == "tags":
            entity[key] = str(value).replace(",", " ").split()
        elif key == "prefab":
            entity[key] = value
        else:
            if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
                try:
                    value = json.loads(value)
                except ValueError as error:
                    raise ExportError(f"{source.name}: the custom property '{key}' is not JSON: {error}") from error
            # Before 3.5, Blender stores False as 0.
            if not path and (value is False or (value == 0 and isinstance(value, int) and bpy.app.version < (3, 5))):
                entity[part] = False
                continue
            fields = entity
            for step in [part, *path[:-1]]:
                if not isinstance(fields.get(step), dict):
                    fields[step] = {}
                fields = fields[step]
            fields.update({path[-1]: value} if path else value if isinstance(value, dict) else {})
