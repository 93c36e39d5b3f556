"""Makes the archive that Cairn is installed from, out of the finished build. Run it as ./dev package."""

import argparse
import os
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from bundle import ROOT, Environment, bundle

BUILD = ROOT / "build/release"
IMGUI = BUILD / "lib/libcairn-imgui.so"
SCHEMAS = ("cairn", "assets", "scene", "material")
# A game's own compiler brings these.
COMPILERS_OWN = ("libstdc++", "libgcc_s")


def ask_tool(*words: str) -> str:
    return subprocess.check_output([BUILD / "bin/cairn", *words], text=True)


def copy(source: Path, target: Path) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)
    return target


def add_programs(environment: Environment, home: Path) -> None:
    programs = [BUILD / "bin/cairn", BUILD / "bin/cairn-import", IMGUI]
    bundle(environment, programs, home, also=["imgui"])
    for program in programs:
        installed = copy(program, home / program.relative_to(BUILD))
        environment.run("strip", "--strip-unneeded", installed)
        environment.run("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/../lib", installed)

    kit = Path("share/cairn/player")
    for missing in (home / "licenses/MISSING.txt", BUILD / kit / "licenses/MISSING.txt"):
        if missing.exists():
            raise SystemExit(f"package: Cairn cannot be shipped without its licences:\n{missing.read_text()}")
    copy(BUILD / "bin/cairn-player", home / "bin/cairn-player")
    shutil.copytree(BUILD / kit / "licenses", home / kit / "licenses")
    (home / kit / "lib").mkdir()
    for library in (BUILD / kit / "lib").iterdir():
        os.link(home / "lib" / library.name, home / kit / "lib" / library.name)


def add_headers(environment: Environment, home: Path) -> None:
    """Those that cairn/game.hpp reaches, and no others."""
    folders = [ROOT / "apps/include", *sorted(ROOT.glob("engine/*/include"))]
    flags = [f"-I{folder}" for folder in folders]
    words = environment.run("g++", "-std=c++23", "-MM", *flags, ROOT / "apps/include/cairn/game.hpp")
    for header in map(Path, words):
        for folder in filter(header.is_relative_to, folders):
            copy(header, home / "include" / header.relative_to(folder))
    shutil.copytree(environment.prefix / "include/glm", home / "include/glm")


def add_cmake_package(environment: Environment, home: Path, version: str) -> None:
    folder = home / "lib/cairn"
    for file in [*BUILD.glob("apps/libcairn_*_main.a"), *BUILD.glob("engine/core/CMakeFiles/cairn_process.dir/*/*.o")]:
        copy(file, folder / file.name)
    modules = "".join(f"addlib {archive.relative_to(BUILD)}\n" for archive in sorted(BUILD.glob("engine/*/*.a")))
    script = f"create libcairn.a\n{modules}save\n"
    subprocess.run([environment.prefix / "bin/ar", "-M"], input=script, cwd=BUILD, text=True, check=True)
    shutil.move(BUILD / "libcairn.a", folder)
    environment.run("strip", "--strip-debug", *folder.iterdir())

    values = {"VERSION": version}
    for program in ("cairn", "cairn-player"):
        needed = environment.run("patchelf", "--print-needed", home / "bin" / program)
        ours = [name for name in needed if (home / "lib" / name).exists() and not name.startswith(COMPILERS_OWN)]
        values[program] = " ".join(ours)
    copy(ROOT / "cmake/game.cmake", home / "lib/cmake/cairn/game.cmake")
    for name in ("cairn-config.cmake", "cairn-config-version.cmake"):
        text = (ROOT / f"cmake/{name}.in").read_text()
        for key, value in values.items():
            text = text.replace(f"@{key}@", value)
        (home / "lib/cmake/cairn" / name).write_text(text)


def add_reading(home: Path) -> None:
    share = home / "share/cairn"
    (share / "editor").mkdir()
    (share / "editor/cairn.lua").write_text(ask_tool("api"))
    for name in SCHEMAS:
        (share / f"editor/{name}.schema.json").write_text(ask_tool("api", "--schema", name))
    skip = shutil.ignore_patterns("__pycache__", "build")
    for folder in ("docs", "examples", "tools/blender/cairn_export"):
        shutil.copytree(ROOT / folder, home / folder, ignore=skip)
    for name in ("README.md", "LICENSE"):
        copy(ROOT / name, home / name)


def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev package", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "build", help="where to write it")
    folder = parser.parse_args().folder
    environment = Environment((ROOT / "build/env").resolve())
    version = ask_tool("--version").split()[1]
    name = f"cairn-{version}-linux-x86_64"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as draft:
        home = Path(draft, name)
        add_programs(environment, home)
        add_headers(environment, home)
        add_cmake_package(environment, home, version)
        add_reading(home)
        with tarfile.open(Path(draft, "archive"), "w:gz", compresslevel=6) as archive:
            archive.add(home, name, filter=anonymous)
        print(Path(draft, "archive").replace(folder / f"{name}.tar.gz"))


if __name__ == "__main__":
    main()
