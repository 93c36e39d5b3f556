"""Cross-builds the libraries of the Windows player into a prefix."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import urllib.request
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CMAKE_FILES = ROOT / "cmake/windows"
# What the platform layer and its tests need. Debian's stable release has them all.
CORE = ("xxhash", "zstd", "sleef", "googletest")


@dataclass(frozen=True)
class Library:
    """cmake/windows/libraries.toml explains the members."""

    name: str
    url: str
    sha256: str
    debian: str
    debian_reverts: list[str] = field(default_factory=list)
    debian_lacks: list[str] = field(default_factory=list)
    licences: list[str] = field(default_factory=list)
    build: str = "cmake"
    folder: str = "."
    options: str = ""
    host_tools: list[str] = field(default_factory=list)
    dll: str = ""


def libraries(core_only: bool = False) -> list[Library]:
    table = tomllib.loads((CMAKE_FILES / "libraries.toml").read_text())
    return [Library(name, **entry) for name, entry in table.items() if name in CORE or not core_only]


def run(*command: str | Path) -> None:
    """Shows the output only of a command that fails."""
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace", check=False
    )
    if done.returncode != 0:
        sys.exit(f"{done.stdout[-6000:]}\nwindows: this failed: {' '.join(map(str, command))}")


def download(library: Library, work: Path) -> Path:
    archive = work / library.url.rpartition("/")[2]
    try:
        with urllib.request.urlopen(library.url, timeout=60) as response:
            archive.write_bytes(response.read())
    except OSError as error:
        sys.exit(
            f"windows: {library.url}: {error}\nwindows: give --sources DIR, which tools/debian_sources.py can fill"
        )
    if (found := hashlib.sha256(archive.read_bytes()).hexdigest()) != library.sha256:
        sys.exit(f"windows: {library.url} has the SHA-256 {found}, and not {library.sha256}")
    shutil.unpack_archive(archive, work / "release")
    return next((work / "release").iterdir())


def build_luajit(source: Path, work: Path, prefix: Path) -> None:
    """It is built within its folder."""
    folder = shutil.copytree(source, work / "luajit") / "src"
    flags = ["CROSS=x86_64-w64-mingw32-", "TARGET_SYS=Windows", "BUILDMODE=static", "HOST_CC=gcc"]
    run("make", "-C", folder, f"-j{os.cpu_count()}", *flags, "libluajit.a")
    shutil.copy(folder / "libluajit.a", prefix / "lib")
    for header in ("lua.h", "lua.hpp", "luaconf.h", "lualib.h", "lauxlib.h", "luajit.h"):
        shutil.copy(folder / header, prefix / "include")


def build_with_cmake(library: Library, source: Path, work: Path, prefix: Path) -> None:
    values = [
        "CMAKE_BUILD_TYPE=Release",
        "CMAKE_C_FLAGS_RELEASE=-O2 -DNDEBUG",
        "CMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG",
        "CMAKE_POLICY_VERSION_MINIMUM=3.10",
        "CMAKE_INSTALL_LIBDIR=lib",
        "BUILD_TESTING=OFF",
        f"BUILD_SHARED_LIBS={'ON' if library.dll else 'OFF'}",
        f"LIBRARY={library.name}",
        f"SOURCE={source}",
        *library.options.split(),
    ]
    folder = CMAKE_FILES / "plain" if library.build == "plain" else source / library.folder
    configure = ["cmake", "-S", str(folder), "-G", "Ninja", *(f"-D{value}" for value in values)]
    if library.host_tools:
        run(*configure, "-B", work / "host", "-DCMAKE_C_COMPILER=gcc", "-DCMAKE_CXX_COMPILER=g++")
        run("ninja", "-C", work / "host", *library.host_tools)
    places = [f"-DCMAKE_INSTALL_PREFIX={prefix}", f"-DCMAKE_PREFIX_PATH={prefix}", f"-DNATIVE_BUILD_DIR={work}/host"]
    run(*configure, "-B", work / "build", "--toolchain", CMAKE_FILES / "toolchain.cmake", *places)
    run("ninja", "-C", work / "build", f"-j{os.cpu_count()}", "install")


def recipe_of(library: Library) -> str:
    """Changes when the library must be built again."""
    files = ["environment.yml", "toolchain.cmake"]
    files += ["plain/CMakeLists.txt", "jolt_settings.cmake"] if library.build == "plain" else []
    return hashlib.sha256(
        "".join([repr(library), *((CMAKE_FILES / name).read_text() for name in files)]).encode()
    ).hexdigest()


def origin_of(source: Path) -> str:
    """tools/debian_sources.py says in a file where it took a folder from."""
    note = source / "cairn-origin.txt"
    return note.read_text().strip() if note.exists() else "a folder of sources"


def install(library: Library, sources: Path | None, prefix: Path) -> None:
    """With no `sources`, what was built earlier from any source stays."""
    folder = sources / library.name if sources else None
    if folder and not folder.is_dir():
        sys.exit(f"windows: there is no {folder}: each library's source must be in a folder of its name")
    record = {"recipe": recipe_of(library), "origin": origin_of(folder) if folder else library.url}
    stamp = prefix / f"built/{library.name}.json"
    earlier = json.loads(stamp.read_text()) if stamp.exists() else {}
    if earlier == record or (not folder and earlier.get("recipe") == record["recipe"]):
        return
    print(f"windows: building {library.name} from {record['origin']}", file=sys.stderr, flush=True)
    for name in ("built", "include", "lib", f"licenses/{library.name}"):
        (prefix / name).mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        source = folder or download(library, work)
        if library.build == "luajit":
            build_luajit(source, work, prefix)
        else:
            build_with_cmake(library, source, work, prefix)
        for licence in library.licences:
            shutil.copyfile(source / licence, prefix / "licenses" / library.name / Path(licence).name)
    stamp.write_text(json.dumps(record))
