"""File > Export > Cairn scene. See docs/blender.md."""

from pathlib import Path
from typing import Any

import bpy

from .project import SCENE_SUFFIX, ExportError
from .scene import export_scene

bl_info = {
    "name": "Cairn scene",
    "description": "Export the scene for the Cairn game engine",
    "version": (0, 1, 0),
    "blender": (3, 4, 0),
    "location": "File > Export > Cairn scene",
    "category": "Import-Export",
}

# The scene's custom property that remembers where it was last exported to.
LAST_PATH = "cairn_export_path"


class ExportCairnScene(bpy.types.Operator):
    """Write the scene and its models into a Cairn game's folder"""

    bl_idname = "export_scene.cairn"
    bl_label = "Export Cairn scene"

    filepath: bpy.props.StringProperty(subtype="FILE_PATH")  # type: ignore[valid-type]
    filter_glob: bpy.props.StringProperty(default="*" + SCENE_SUFFIX, options={"HIDDEN"})  # type: ignore[valid-type]

    def invoke(self, context: Any, _event: Any) -> set[str]:
        name = Path(bpy.data.filepath).stem or "level"
        self.filepath = bpy.path.abspath(context.scene.get(LAST_PATH, f"//{name}{SCENE_SUFFIX}"))
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Any) -> set[str]:
        path = bpy.path.abspath(self.filepath)
        try:
            warnings = export_scene(Path(path))
        except (ExportError, OSError) as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        for warning in warnings:
            self.report({"WARNING"}, warning)
        same_drive = bpy.data.filepath and Path(path).drive == Path(bpy.data.filepath).drive
        context.scene[LAST_PATH] = bpy.path.relpath(path) if same_drive else path
        return {"FINISHED"}


def add_menu_item(menu: Any, _context: Any) -> None:
    menu.layout.operator(ExportCairnScene.bl_idname, text=f"Cairn scene ({SCENE_SUFFIX})")


def register() -> None:
    bpy.utils.register_class(ExportCairnScene)
    bpy.types.TOPBAR_MT_file_export.append(add_menu_item)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(add_menu_item)
    bpy.utils.unregister_class(ExportCairnScene)
