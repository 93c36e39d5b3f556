"""The sides of the flight scene, which needs a landscape made for it and has its peer in an environment of its own."""

import functools
import json
import shutil
import tempfile
from pathlib import Path

import process
import sides


@functools.cache
def landscape(samples: int, cell: int) -> Path:
    """A folder with the game and the heights, which is removed when the benchmark ends."""
    folder = Path(scratch().name, f"{samples}x{cell}")
    shutil.copytree(sides.BENCH / "flight/cairn", folder)
    process.run([sides.built("bench_flight_heights"), folder, str(samples), str(cell)])
    pin = {"file": "heights.r16", "import": {"cell_size": cell, "height_range": [0, 1000]}}
    (folder / "assets.json").write_text(json.dumps({"heightmaps": {"heights": pin}}))
    return folder


@functools.cache
def scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def cairn(name: str, samples: int, cell: int) -> sides.Side:
    def measure(_scene: str, ticks: int) -> sides.Reading:
        flags = ["--headless", "--render", "--size", "1280x720", "--ticks", str(ticks)]
        file = Path(scratch().name, "stats.json")
        finished = process.run([sides.PROGRAMS / "cairn", "run", landscape(samples, cell), *flags, "--stats", file])
        stats = json.loads(file.read_text())
        checksum = finished.numbers("checksum")
        return sides.Reading(stats["frame_ms"], finished.peak_megabytes, checksum, triangles=stats["triangles"])

    return sides.Side(name, measure)


def panda3d(name: str, block_size: int, far: int) -> sides.Side:
    def measure(_scene: str, ticks: int) -> sides.Reading:
        script = sides.BENCH / "flight/panda3d/main.py"
        arguments = [str(landscape(8193, 2)), str(ticks), str(block_size), str(far)]
        finished = process.run([*sides.display_wrapper(), sides.panda_python(), script, *arguments])
        milliseconds, triangles = finished.numbers("milliseconds")[0], int(finished.numbers("triangles")[0])
        return sides.Reading(milliseconds, finished.peak_megabytes, finished.numbers("checksum"), triangles=triangles)

    return sides.Side(name, measure)
