"""The game's side: which ID a file has, and writing files there."""

import json
import re
from pathlib import Path
from typing import Any

SCENE_SUFFIX = ".scene.json"

Json = dict[str, Any]


class ExportError(Exception):
    """Something that the artist has to change."""


def read_json(path: Path) -> Json:
    """As the engine does: with comments, trailing commas, and in UTF-8 or UTF-16."""
    stored = path.read_bytes()
    text = stored.decode("utf-16" if stored[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    for unwanted in (r"//[^\r\n]*|/\*.*?\*/", r",(?=\s*[}\]])"):
        text = re.sub(rf'("(?:\\.|[^"\\])*")|{unwanted}', lambda match: match[1] or "", text, flags=re.DOTALL)
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError) as error:
        raise ExportError(f"{path}: {error}") from error


def model_id(file: Path) -> str:
    """The ID that the engine has given a model file, or will."""
    marks = ("assets.json", "cairn.json", "main.lua")
    root = next((folder for folder in file.parents if any((folder / mark).exists() for mark in marks)), file.parent)
    manifest = read_json(root / "assets.json") if (root / "assets.json").exists() else {}
    is_game = not manifest or (root / "cairn.json").exists() or (root / "main.lua").exists()
    package = "game" if is_game else manifest.get("package", root.name)
    pinned = {name: root / pin["file"].replace("\\", "/") for name, pin in manifest.get("models", {}).items()}
    for name, path in pinned.items():
        if path == file:
            return name if ":" in name else f"{package}:{name}"
    name = re.sub("[#:]", "_", file.stem)
    if name in pinned and pinned[name].exists():
        raise ExportError(f"'{package}:{name}' is already {pinned[name]}: export under another name")
    return f"{package}:{name}"


def check_replaceable(path: Path) -> None:
    """Only an earlier export is replaced: a scene, or a model that Blender has written."""
    stored = path.read_bytes() if path.exists() else b""
    if not stored:
        return
    if path.suffix == ".glb":
        if not (stored.startswith(b"glTF") and b"glTF Blender I/O" in stored):
            raise ExportError(f"{path}: is not a model from Blender, so it is not replaced: export under another name")
    elif not stored.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{"):
        raise ExportError(f"{path}: is not a scene, so it is not replaced: export under another name")


def write_if_changed(path: Path, contents: bytes) -> None:
    """In one step, since a running game may read it at any moment."""
    if path.exists() and path.read_bytes() == contents:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.partial")
    try:
        draft.write_bytes(contents)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def scene_text(entity: Json, indent: str = "") -> str:
    """One line for each property and part, so that a change of one shows as one line in a diff."""
    inner = indent + "  "
    lines = [
        f"{inner}{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}"
        for key, value in entity.items()
        if key != "children"
    ]
    if entity.get("children"):
        children = ",\n".join(scene_text(child, inner + "  ") for child in entity["children"])
        lines.append(f'{inner}"children": [\n{children}\n{inner}]')
    return indent + "{\n" + ",\n".join(lines) + f"\n{indent}}}"
