"""Exports a Cairn scene from the command line, with no need to install the add-on:

blender --background level.blend --python tools/blender/export.py -- GAME/levels/level.scene.json
"""

import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))


def main() -> int:
    from cairn_export.project import ExportError
    from cairn_export.scene import export_scene

    arguments = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
    if len(arguments) != 1:
        print(__doc__, file=sys.stderr)
        return 2
    try:
        warnings = export_scene(Path(arguments[0]))
    except (ExportError, OSError, RuntimeError) as error:
        print(f"cairn: error: {error}", file=sys.stderr)
        return 1
    for warning in warnings:
        print(f"cairn: warning: {warning}", file=sys.stderr)
    return 0


if code := main():
    sys.exit(code)
