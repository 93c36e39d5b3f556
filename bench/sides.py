"""The programs that a scene is timed in: Cairn, its peers and its floors.

Each prints a line `checksum NUMBER...`. Cairn's times come from --stats; the others print `milliseconds NUMBER`.
"""

import functools
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import process

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent
PROGRAMS = ROOT / "build/release/bin"
BULLET_HEADER = Path("/usr/include/bullet/btBulletDynamicsCommon.h")


class NotInstalledError(Exception):
    """Its message is the Debian package to install, or else where it comes from and its name."""


@dataclass(frozen=True)
class Reading:
    milliseconds: float
    peak_megabytes: float
    checksum: list[float]
    draw_calls: int | None = None
    triangles: int | None = None


@dataclass(frozen=True)
class Side:
    name: str
    measure: Callable[[str, int], Reading]  # given the scene's name and the ticks to run


def cairn(
    name: str,
    threads: int,
    statistic: str,
    render_size: str | None = None,
    layers: Sequence[str] = (),
    checksum_statistic: str | None = None,
    scale: int = 1,
    records: bool = False,
) -> Side:
    """`layers` are folders of bench/ that are laid over each other to make the game, in place of the scene's own.

    `checksum_statistic` is one of --stats, in place of what the game prints. A scene reads `scale` as a stored value.
    """

    def measure(scene: str, ticks: int) -> Reading:
        flags = ["--headless", "--ticks", str(ticks), "--threads", str(threads)]
        if render_size:
            flags += ["--render", "--size", render_size]
        with tempfile.TemporaryDirectory() as folder:
            game, stats_file = Path(folder, "game"), Path(folder, "stats.json")
            for layer in layers or [f"{scene}/cairn"]:
                shutil.copytree(BENCH / layer, game, dirs_exist_ok=True)
            Path(folder, "scale.json").write_text(json.dumps({"value": scale}))
            flags += ["--saves", folder, "--stats", str(stats_file)]
            flags += ["--record", f"{folder}/run.replay"] if records else []
            finished = process.run([PROGRAMS / "cairn", "run", game, *flags])
            stats = json.loads(stats_file.read_text())
        if render_size:
            return Reading(stats[statistic], finished.peak_megabytes, [stats["triangles"]], stats["draw_calls"])
        checksum = [stats[checksum_statistic]] if checksum_statistic else finished.numbers("checksum")
        return Reading(stats[statistic], finished.peak_megabytes, checksum)

    return Side(name, measure)


def started(name: str, command: Callable[[], Sequence[str | Path]]) -> Side:
    """Times a whole process from outside, after one run to warm the caches."""

    def measure(_scene: str, times: int) -> Reading:
        words = command()
        peak = process.run(words).peak_megabytes
        seconds = []
        for _ in range(times):
            start = time.perf_counter()
            process.run(words)
            seconds.append(time.perf_counter() - start)
        return Reading(1000 * statistics.median(seconds), peak, [])

    return Side(name, measure)


def godot(name: str, *flags: str) -> Side:
    # godot3-server would need no display, but Debian builds it with debug checks that slow GDScript down.
    def measure(scene: str, ticks: int) -> Reading:
        runner = installed("godot3-runner", package="godot3-runner")
        common = ["--audio-driver", "Dummy", "--fixed-fps", "60", f"--ticks={ticks}"]
        return self_timed([*display_wrapper(), runner, "--path", BENCH / scene / "godot", *common, *flags])

    return Side(name, measure)


def luajit_floor(name: str) -> Side:
    return Side(name, lambda scene, ticks: self_timed(["luajit", BENCH / scene / "floor.lua", str(ticks)]))


def bullet(name: str) -> Side:
    def measure(scene: str, ticks: int) -> Reading:
        if not BULLET_HEADER.exists():
            raise NotInstalledError("libbullet-dev")
        return self_timed([built(f"bench_{scene}_bullet"), str(ticks)])

    return Side(name, measure)


def jolt(name: str, threads: int) -> Side:
    return Side(name, lambda scene, ticks: self_timed([built(f"bench_{scene}_jolt"), str(ticks), str(threads)]))


def draw_floor(name: str) -> Side:
    return Side(name, lambda _scene, ticks: self_timed([built("bench_cubes_floor"), str(ticks)]))


def panda3d(name: str) -> Side:
    def measure(scene: str, ticks: int) -> Reading:
        return self_timed([*display_wrapper(), panda_python(), BENCH / scene / "panda3d/main.py", str(ticks)])

    return Side(name, measure)


def model_reader(name: str, reader: str, file: str) -> Side:
    def measure(_scene: str, times: int) -> Reading:
        path = ROOT.parent / "shared/data" / file
        if not path.exists():
            raise process.RunError(f"there is no {path}")
        return self_timed([built("bench_load"), reader, path, str(times)])

    return Side(name, measure)


def self_timed(command: Sequence[str | Path]) -> Reading:
    finished = process.run(command)
    return Reading(finished.numbers("milliseconds")[0], finished.peak_megabytes, finished.numbers("checksum"))


def installed(program: str, package: str) -> str:
    path = shutil.which(program)
    if path is None:
        raise NotInstalledError(package)
    return path


def display_wrapper() -> list[str]:
    if os.environ.get("DISPLAY"):
        return []
    installed("xauth", package="xauth")
    return [installed("xvfb-run", package="xvfb"), "--auto-servernum", "--server-args=-screen 0 1280x720x24"]


@functools.cache
def built(target: str) -> Path:
    if subprocess.run([ROOT / "dev", "build", target], check=False).returncode != 0:
        raise process.RunError(f"{target} did not build")
    return PROGRAMS / target


@functools.cache
def panda_python() -> Path:
    prefix = Path(os.environ["CAIRN_CACHE"], "panda3d-1.10")
    if not (prefix / "bin/python").exists():
        if shutil.which("micromamba") is None:
            raise NotInstalledError("micromamba, to fetch Panda3D from conda-forge")
        channel = ["--override-channels", "--channel", "conda-forge"]
        process.run(["micromamba", "create", "--yes", "--quiet", "--prefix", prefix, *channel, "panda3d=1.10"])
    return prefix / "bin/python"
