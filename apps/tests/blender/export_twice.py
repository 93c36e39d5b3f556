"""Exports the open file twice. That must leave it as it was, and give the same scene both times.

Arguments after `--`: the add-on's parent folder, and the scene to export to.
"""

import sys
from pathlib import Path

import bpy

add_ons, scene_file = sys.argv[sys.argv.index("--") + 1 :]
sys.dont_write_bytecode = True
sys.path.insert(0, add_ons)
export_scene = __import__("cairn_export.scene").scene.export_scene


def state():
    layer, scene, data = bpy.context.view_layer, bpy.context.scene, bpy.data
    return (
        [(each.name, each.hide_viewport, each.hide_render, each.hide_select) for each in data.collections],
        [(each.name, each.hide_viewport, each.hide_render, each.hide_select) for each in data.objects],
        [(each.parent, each.instance_type, each.matrix_basis.copy(), each.users_collection) for each in data.objects],
        sorted((each.name, each.hide_get(), each.select_get()) for each in layer.objects),
        [each.display_percentage for each in data.particles],
        (list(data.meshes), scene.render.fps_base, scene.frame_current),
    )


before = state()
assert export_scene(Path(scene_file)) == []
first = Path(scene_file).read_text()
assert state() == before, "the export has changed the file"
export_scene(Path(scene_file))
assert Path(scene_file).read_text() == first
