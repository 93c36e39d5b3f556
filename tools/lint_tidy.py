"""Runs clang-tidy in parallel on the build's translation units, and remembers the ones that passed.

A pass is stored as an empty file in $CAIRN_CACHE/lint, named by a hash of all that the result depends on. The hash
holds no absolute path, so a fresh clone in another folder finds it again.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

INCLUDE_LINE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


@dataclass(frozen=True)
class Unit:
    source: Path
    flags: list[str]
    inputs: set[Path]  # the source and every project header that it reaches


@functools.cache
def clang_knows(flag: str) -> bool:
    probe = subprocess.run(["clang", "-###", "-x", "c++", "-c", os.devnull, flag], capture_output=True, check=False)
    return b"error:" not in probe.stderr


@functools.cache
def standard_library_flags(compiler: str) -> list[str]:
    """Points clang at GCC's headers, the environment's among them. GCC's intrinsics are for GCC alone."""
    banner = subprocess.run(
        [compiler, "-x", "c++", "-E", "-v", os.devnull], capture_output=True, text=True, check=True
    ).stderr
    listing = banner.partition("#include <...> search starts here:\n")[2].partition("End of search list.")[0]
    folders = [Path(line.strip()).resolve() for line in listing.splitlines()]
    library = [f"-isystem{folder}" for folder in folders if "c++" in folder.parts]
    system = [f"-idirafter{folder}" for folder in folders if not {"c++", "gcc"} & set(folder.parts)]
    return ["-nostdlibinc", *library, *system]


def clang_flags(command: str) -> list[str]:
    """A GCC command line as flags for clang. Compiler warnings are dropped: the build reports those."""
    compiler, *words = shlex.split(command)
    for option in ("-o", "-c"):
        index = words.index(option)
        del words[index : index + 2]
    known = [word for word in words if not word.startswith(("-f", "-m")) or clang_knows(word)]
    return [*(word for word in known if not word.startswith("-W")), "-w", *standard_library_flags(compiler)]


@functools.cache
def included_names(file: Path) -> list[str]:
    return INCLUDE_LINE.findall(file.read_text(errors="replace"))


def reachable_files(source: Path, flags: list[str]) -> set[Path]:
    """Follows #include lines through the -I folders. It ignores #if, so it may find too much but not too little."""
    folders = [Path(flag.removeprefix("-I")) for flag in flags if flag.startswith("-I")]
    found = {source}
    pending = [source]
    while pending:
        file = pending.pop()
        candidates = (folder / name for name in included_names(file) for folder in (file.parent, *folders))
        headers = {candidate.resolve() for candidate in candidates if candidate.is_file()} - found
        found |= headers
        pending.extend(headers)
    return found


def translation_units(root: Path) -> list[Unit]:
    units = []
    for entry in json.loads((root / "build/release/compile_commands.json").read_text()):
        source = Path(entry["file"]).resolve()
        if source.is_file() and not source.is_relative_to(root / "build"):
            flags = clang_flags(entry["command"])
            units.append(Unit(source, flags, reachable_files(source, flags)))
    return units


@functools.cache
def content_hash(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


def cache_key(root: Path, unit: Unit) -> str:
    environment = (root / "build/env").resolve()
    # The package records name the exact build of clang-tidy and of every third-party header.
    packages = sorted(record.name for record in (environment / "conda-meta").glob("*.json"))
    configurations = [folder / ".clang-tidy" for folder in unit.source.parents if folder.is_relative_to(root)]
    files = [Path(__file__).resolve(), *filter(Path.exists, configurations), *sorted(unit.inputs)]
    text = "\n".join([*packages, *unit.flags, *(f"{file} {content_hash(file)}" for file in files)])
    portable = text.replace(str(environment), "<environment>")
    portable = re.sub(rf"(?:(?<=-I)|(?<![\w/.-])){re.escape(str(root))}(?![\w.-])", "<root>", portable)
    return hashlib.sha256(portable.encode()).hexdigest()


def check_unit(root: Path, unit: Unit, stamp: Path) -> bool:
    tidy = subprocess.run(
        ["clang-tidy", "--quiet", unit.source, "--", *unit.flags],
        cwd=root / "build/release",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    if tidy.returncode != 0:
        print(tidy.stdout or f"clang-tidy ended with status {tidy.returncode} on {unit.source}", flush=True)
        return False
    stamp.touch()
    return True


def check(root: Path, files: list[Path]) -> bool:
    """Checks every unit that is one of `files` or includes one."""
    cache = Path(os.environ["CAIRN_CACHE"]) / "lint"
    cache.mkdir(parents=True, exist_ok=True)
    wanted = {root / file for file in files}
    units = [(unit, cache / cache_key(root, unit)) for unit in translation_units(root) if unit.inputs & wanted]
    stale = [(unit, stamp) for unit, stamp in units if not stamp.exists()]
    print(f"       clang-tidy: {len(stale)} units to check, {len(units) - len(stale)} passed before", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        runs = [pool.submit(check_unit, root, unit, stamp) for unit, stamp in stale]
    return all(run.result() for run in runs)
