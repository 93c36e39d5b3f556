#!/usr/bin/env python3
"""Fills a folder with the sources for `./dev windows --sources`, from Debian's source packages and with their patches.

It needs apt, dpkg-dev and Debian's keyring, but not root, and leaves the system's apt state unchanged.
"""

import argparse
import getpass
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from windows_libraries import ROOT, Library, libraries, run

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def system_mirror() -> str:
    listed = subprocess.check_output(["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"], text=True)
    return listed.split()[0] if listed else sys.exit("apt knows no Debian mirror: give one with --mirror")


def open_suite(work: Path, mirror: str, suite: str) -> Path:
    """The settings of an apt that knows only that suite. Dates go unchecked, for a mirror that is a snapshot."""
    folder = work / suite
    if not folder.exists():
        for name in ("lists/partial", "archives/partial", "empty"):
            (folder / name).mkdir(parents=True)
        (folder / "status").touch()
        (folder / "sources.list").write_text(f"deb-src [signed-by={KEYRING}] {mirror} {suite} main\n")
        settings = {
            "Dir::Etc::SourceList": folder / "sources.list",
            "Dir::Etc::SourceParts": folder / "empty",
            "Dir::State": folder,
            "Dir::State::status": folder / "status",
            "Dir::Cache": folder,
            "APT::Default-Release": "",
            "APT::Sandbox::User": getpass.getuser(),
            "Acquire::Check-Valid-Until": "false",
        }
        lines = [f'{key} "{value}";\n' for key, value in settings.items()]
        (folder / "apt.conf").write_text("#clear APT::Update;\n" + "".join(lines))
        run("apt-get", "-c", folder / "apt.conf", "update", "--error-on=any")
    return folder / "apt.conf"


def match_linux(library: Library, source: Path) -> None:
    strip = f"-p{len(library.debian.split('/')) - 1}"
    for commit in library.debian_reverts:
        for patch in source.glob(f"patches/*{commit}.patch"):
            run("patch", "--reverse", "--batch", strip, "--directory", source, "--input", patch)
    for header in library.debian_lacks:
        if not (ROOT / "build/env").exists():
            sys.exit("it needs the build environment's headers: run `./dev build` first")
        shutil.copyfile(ROOT / "build/env/include" / header, source / header)


def fetch(library: Library, suite: str, work: Path, mirror: str, target: Path) -> bool:
    _, package, *within = library.debian.split("/")
    settings = open_suite(work, mirror, suite)
    shown = subprocess.check_output(["apt-cache", "-c", settings, "showsrc", "--only-source", package], text=True)
    versions = [line.split()[1] for line in shown.splitlines() if line.startswith("Version: ")]
    folder = Path(tempfile.mkdtemp(dir=work))
    # A suite may list several, and a mirror may not have the newest yet.
    for version in reversed(versions):
        command = ["apt-get", "-c", str(settings), "-qq", "source", "--only-source", f"{package}={version}"]
        if subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode == 0:
            source = next(entry for entry in folder.iterdir() if entry.is_dir()).joinpath(*within)
            match_linux(library, source)
            (source / "cairn-origin.txt").write_text(f"Debian's source package {package} {version}\n")
            shutil.move(source, target)
            shutil.rmtree(folder)
            print(f"{library.name}: {package} {version}", flush=True)
            return True
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the libraries that it has already are left as they are")
    parser.add_argument("--core", action="store_true", help="only those of the platform layer, which need no sid")
    parser.add_argument("--mirror", help="default: the one that the system's apt uses")
    arguments = parser.parse_args()
    mirror = arguments.mirror or system_mirror()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=arguments.folder.resolve()) as work:
        for library in libraries(arguments.core):
            target = arguments.folder / library.name
            suites = [library.debian.partition("/")[0], *([] if arguments.core else ["sid"])]
            if not target.exists() and not any(fetch(library, suite, Path(work), mirror, target) for suite in suites):
                sys.exit(f"{library.debian} cannot be fetched from {mirror} and unpacked: is dpkg-dev installed?")


if __name__ == "__main__":
    main()
