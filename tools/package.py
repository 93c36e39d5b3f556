"""Makes the archive that Cairn is installed from, out of the finished build. Run it as ./dev package."""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from bundle import ROOT, Environment, bundle

BUILD = ROOT / "build/release"
IMGUI = BUILD / "lib/libcairn-imgui.so"
SCHEMAS = ("cairn", "assets", "scene", "material")
# A game's C++ links its own compiler's copies of these.
COMPILER_LIBRARIES = ("libstdc++", "libgcc_s")


def run_cairn(*arguments: str) -> str:
    return subprocess.check_output([BUILD / "bin/cairn", *arguments], text=True)


def copy(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)
    return target


def add_programs(environment: Environment, prefix: Path) -> None:
    programs = [BUILD / "bin/cairn", BUILD / "bin/cairn-import", IMGUI]
    bundle(environment, programs, prefix, extra_packages=["imgui"])
    for program in programs:
        installed = copy(program, prefix / program.relative_to(BUILD))
        environment.run("strip", "--strip-unneeded", installed)
        environment.run("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib", installed)

    player_folder = Path("share/cairn/player")
    for missing in (prefix / "licenses/MISSING.txt", BUILD / player_folder / "licenses/MISSING.txt"):
        if missing.exists():
            raise SystemExit(f"package: Cairn cannot be shipped without its licences:\n{missing.read_text()}")
    copy(BUILD / "bin/cairn-player", prefix / "bin/cairn-player")
    shutil.copytree(BUILD / player_folder / "licenses", prefix / player_folder / "licenses")
    (prefix / player_folder / "lib").mkdir()
    for library in (BUILD / player_folder / "lib").iterdir():
        os.link(prefix / "lib" / library.name, prefix / player_folder / "lib" / library.name)


def add_windows_kit(prefix: Path) -> None:
    """Only if `./dev windows` has built it from the sources as they are now."""
    player = BUILD / "bin/cairn-player.exe"
    build_id = re.findall(r'"(.+\+.+)"', (BUILD / "engine/core/engine_build.cpp").read_text())[0]
    if player.exists() and build_id.encode() in player.read_bytes():
        copy(player, prefix / "bin" / player.name)
        shutil.copytree(BUILD / "share/cairn/windows", prefix / "share/cairn/windows")
    else:
        print("package: it cannot pack for Windows, as `./dev windows` has not built these sources", file=sys.stderr)


def add_headers(environment: Environment, prefix: Path) -> None:
    """Copies the headers that cairn/game.hpp includes, directly or not, and no others."""
    folders = [ROOT / "apps/include", *sorted(ROOT.glob("engine/*/include"))]
    flags = [f"-I{folder}" for folder in folders]
    dependencies = environment.run("g++", "-std=c++23", "-MM", *flags, ROOT / "apps/include/cairn/game.hpp")
    for header in map(Path, dependencies):
        for folder in filter(header.is_relative_to, folders):
            copy(header, prefix / "include" / header.relative_to(folder))
    shutil.copytree(environment.prefix / "include/glm", prefix / "include/glm")


def add_cmake_package(environment: Environment, prefix: Path, version: str) -> None:
    folder = prefix / "lib/cairn"
    for file in [*BUILD.glob("apps/libcairn_*_main.a"), *BUILD.glob("engine/core/CMakeFiles/cairn_process.dir/*/*.o")]:
        copy(file, folder / file.name)
    modules = "".join(f"addlib {archive.relative_to(BUILD)}\n" for archive in sorted(BUILD.glob("engine/*/*.a")))
    script = f"create libcairn.a\n{modules}save\n"
    subprocess.run([environment.prefix / "bin/ar", "-M"], input=script, cwd=BUILD, text=True, check=True)
    shutil.move(BUILD / "libcairn.a", folder)
    environment.run("strip", "--strip-debug", *folder.iterdir())

    values = {"VERSION": version}
    for program in ("cairn", "cairn-player"):
        needed = environment.run("patchelf", "--print-needed", prefix / "bin" / program)
        bundled = [
            name for name in needed if (prefix / "lib" / name).exists() and not name.startswith(COMPILER_LIBRARIES)
        ]
        values[program] = " ".join(bundled)
    copy(ROOT / "cmake/game.cmake", prefix / "lib/cmake/cairn/game.cmake")
    for name in ("cairn-config.cmake", "cairn-config-version.cmake"):
        text = (ROOT / f"cmake/{name}.in").read_text()
        for key, value in values.items():
            text = text.replace(f"@{key}@", value)
        (prefix / "lib/cmake/cairn" / name).write_text(text)


def add_documentation(prefix: Path) -> None:
    share = prefix / "share/cairn"
    (share / "editor").mkdir()
    (share / "editor/cairn.lua").write_text(run_cairn("api"))
    for name in SCHEMAS:
        (share / f"editor/{name}.schema.json").write_text(run_cairn("api", "--schema", name))
    skip = shutil.ignore_patterns("__pycache__", "build")
    for folder in ("docs", "examples", "tools/blender/cairn_export"):
        shutil.copytree(ROOT / folder, prefix / folder, ignore=skip)
    for name in ("README.md", "LICENSE", "tools/blender/export.py"):
        copy(ROOT / name, prefix / name)


def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev package", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "build", help="where to write it")
    folder = parser.parse_args().folder
    environment = Environment((ROOT / "build/env").resolve())
    version = run_cairn("--version").split()[1]
    name = f"cairn-{version}-linux-x86_64"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as temporary:
        prefix = Path(temporary, name)
        add_programs(environment, prefix)
        add_windows_kit(prefix)
        add_headers(environment, prefix)
        add_cmake_package(environment, prefix, version)
        add_documentation(prefix)
        with tarfile.open(Path(temporary, "archive"), "w:gz", compresslevel=6) as archive:
            archive.add(prefix, name, filter=without_owner)
        print(Path(temporary, "archive").replace(folder / f"{name}.tar.gz"))


if __name__ == "__main__":
    main()
