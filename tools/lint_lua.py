"""Runs lua-language-server over the project, with the game interface as the engine itself describes it."""

import json
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import unquote, urlsplit


def write_stubs(root: Path) -> bool:
    """Writes the definitions to the library folder that .luarc.json names."""
    try:
        definitions = subprocess.check_output([root / "build/release/bin/cairn", "api"])
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"cannot get the Lua definitions from `cairn api`: {error}")
        return False
    stubs = root / "build/stubs/cairn.lua"
    stubs.parent.mkdir(parents=True, exist_ok=True)
    stubs.write_bytes(definitions)
    return True


def check(root: Path, files: list[Path]) -> bool:
    """The server always reads the whole project; only what it finds in `files` counts."""
    if not write_stubs(root):
        return False
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch) / "report.json"
        server = subprocess.run(
            [
                "lua-language-server",
                f"--check={root}",
                "--checklevel=Warning",
                "--check_format=json",
                f"--check_out_path={report}",
                f"--logpath={scratch}/log",
                f"--metapath={scratch}/meta",
            ],
            capture_output=True,
            text=True,
            check=False,
        )
        if not report.exists():
            print(server.stdout, server.stderr)
            return False
        # Lua encodes an empty table as a list.
        problems_by_uri = json.loads(report.read_text()) or {}

    problems_by_file = {Path(unquote(urlsplit(uri).path)): found for uri, found in problems_by_uri.items()}
    problems = [(file, problem) for file in files for problem in problems_by_file.get(root / file, [])]
    for file, problem in problems:
        start = problem["range"]["start"]
        print(f"{file}:{start['line'] + 1}:{start['character'] + 1}: {problem['message']} [{problem.get('code')}]")
    return not problems
