"""The sides of the flight scene, which needs a landscape made for it and has its peer in an environment of its own."""

import functools
import json
from pathlib import Path

import process
import sides


@functools.cache
def landscape(samples: int, cell: int) -> Path:
    """A folder with the game and the heights, which is removed when the benchmark ends."""
    folder = sides.scratch() / f"{samples}x{cell}"
    sides.assemble(folder, ["flight/cairn"], [])
    process.run([sides.built("bench_flight_heights"), folder, str(samples), str(cell)])
    pin = {"file": "heights.r16", "import": {"cell_size": cell, "height_range": [0, 1000]}}
    (folder / "assets.json").write_text(json.dumps({"heightmaps": {"heights": pin}}))
    return folder


def cairn(name: str, samples: int, cell: int) -> sides.Side:
    def measure(trial: sides.Trial) -> sides.Reading:
        flags = ["--headless", "--render", "--size", "1280x720", "--ticks", str(trial.ticks)]
        file = sides.scratch() / "stats.json"
        finished = process.run([trial.program, "run", landscape(samples, cell), *flags, "--stats", file])
        stats = json.loads(file.read_text())
        checksum = finished.numbers("checksum")
        return sides.Reading(stats["frame_ms"], finished.peak_megabytes, checksum, triangles=stats["triangles"])

    return sides.Side(name, measure)


def panda3d(name: str, block_size: int, far: int) -> sides.Side:
    def measure(trial: sides.Trial) -> sides.Reading:
        script = sides.BENCH / "flight/panda3d/main.py"
        arguments = [str(landscape(8193, 2)), str(trial.ticks), str(block_size), str(far)]
        finished = process.run([*sides.display_wrapper(), sides.panda_python(), script, *arguments])
        milliseconds, triangles = finished.numbers("milliseconds")[0], int(finished.numbers("triangles")[0])
        return sides.Reading(milliseconds, finished.peak_megabytes, finished.numbers("checksum"), triangles=triangles)

    return sides.Side(name, measure)
