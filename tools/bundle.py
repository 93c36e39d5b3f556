"""Gathers the libraries that programs load from the build environment, stripped, with their licences."""

import functools
import json
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Their code or data is inside the programs, so no library leads to them.
COMPILED_IN = ("cli11", "font-ttf-ibm-plex-sans", "glm", "nlohmann_json", "taskflow", "xsimd")
NOTICE = """\
This program is built on the Cairn engine and the libraries below. Each folder here holds the licence of one.

Each library in the lib folder is a file of its own, as conda-forge built it less its debugging symbols, and can be
replaced by another build of the same version. conda-forge's recipe of the same name gives the source of each.

"""


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    license: str
    texts: Path


class Environment:
    def __init__(self, prefix: Path) -> None:
        self.prefix = prefix
        self.packages: dict[str, Package] = {}
        self.owners: dict[str, Package] = {}
        for record in (prefix / "conda-meta").glob("*.json"):
            facts = json.loads(record.read_text())
            texts = Path(facts.get("extracted_package_dir", ""), "info/licenses")
            package = self.packages[facts["name"]] = Package(facts["name"], facts["version"], facts["license"], texts)
            self.owners.update(dict.fromkeys(facts["files"], package))
        # Its library is split off into a package that has no licence file.
        self.owners["lib/libfreetype.so.6"] = self.packages["freetype"]

    def run(self, tool: str, *words: str | Path) -> list[str]:
        return subprocess.check_output([self.prefix / "bin" / tool, *words], text=True).split()

    def libraries_of(self, programs: Iterable[Path]) -> set[str]:
        """All that they are linked to, at any remove. The C library is the host's, and so is what is opened later."""

        @functools.cache
        def needed_by(file: Path) -> set[str]:
            names = {name for name in self.run("patchelf", "--print-needed", file) if f"lib/{name}" in self.owners}
            return names.union(*(needed_by(self.prefix / "lib" / name) for name in names))

        return set().union(*map(needed_by, programs))

    def licence_files(self, package: Package) -> list[Path]:
        """From conda's copy of the package, and from the environment, where GCC's libraries keep theirs."""
        owned = [self.prefix / file for file, owner in self.owners.items() if owner is package and "licenses/" in file]
        return sorted(owned + [file for file in package.texts.rglob("*") if file.is_file()])


def write_licences(environment: Environment, packages: set[Package], folder: Path) -> None:
    (folder / "cairn").mkdir(parents=True)
    shutil.copyfile(ROOT / "LICENSE", folder / "cairn/LICENSE")
    lines = []
    for package in sorted(packages, key=lambda package: package.name):
        files = environment.licence_files(package)
        if not files:
            print(f"bundle: the licence text of {package.name} is not in conda's cache of packages", file=sys.stderr)
        for file in files:
            name = file.relative_to(package.texts) if file.is_relative_to(package.texts) else file.name
            copy = folder / package.name / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        lines.append(f"{package.name} {package.version}: {package.license}\n")
    (folder / "README.txt").write_text(NOTICE + "".join(lines))


def bundle(environment: Environment, programs: list[Path], folder: Path, also: Iterable[str] = ()) -> None:
    """Makes `lib` and `licenses` in the folder."""
    for name in ("lib", "licenses"):
        shutil.rmtree(folder / name, ignore_errors=True)
    (folder / "lib").mkdir(parents=True)
    libraries = environment.libraries_of(programs)
    for name in libraries:
        environment.run("strip", "--strip-unneeded", "-o", folder / "lib" / name, environment.prefix / "lib" / name)
    packages = {environment.owners[f"lib/{name}"] for name in libraries}
    packages.update(environment.packages[name] for name in (*COMPILED_IN, *also))
    write_licences(environment, packages, folder / "licenses")


if __name__ == "__main__":
    bundle(Environment(Path(sys.argv[1])), [Path(sys.argv[3])], Path(sys.argv[2]))
