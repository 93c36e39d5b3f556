"""Cairn alone: `tenfold` at ten times each scene's size, and `island` for the ticks of a real game."""

import json
import statistics
import tempfile
from pathlib import Path

import flying
import process
import results
import sides
from scenes import CORES, HERD, Scene

# Each scene's statistic, its ticks, the size that it is drawn at, and its layers.
GROWN: dict[str, tuple[str, int, str | None, list[str]]] = {
    "movers": ("tick_ms", 60, None, []),
    "mixed": ("tick_ms", 30, None, []),
    "hierarchy": ("tick_ms", 60, None, []),
    "particles": ("tick_ms", 60, None, []),
    "herd": ("tick_ms", 60, None, HERD),
    "pile": ("mean_tick_ms", 300, None, []),
    "rally": ("mean_tick_ms", 300, None, []),
    "regatta": ("mean_tick_ms", 300, None, []),
    "digging": ("mean_tick_ms", 300, None, []),
    "town": ("tick_ms", 300, None, []),
    "widgets": ("tick_ms + frame_ms", 20, "1280x720", ["../examples/physics", "widgets/cairn"]),
    "cubes": ("frame_ms", 20, "1280x720", []),
    "lights": ("frame_ms", 20, "1280x720", []),
}


def at_scale(scene: str, scale: int) -> sides.Side:
    statistic, _, size, layers = GROWN[scene]
    checksum = "triangles" if size else None
    files = [sides.ROOT / "examples/animation/hiker.glb"] if scene == "rally" else []
    return sides.cairn("Cairn", CORES, statistic, size, layers or [f"{scene}/cairn"], files, checksum, scale)


def match_among_boxes(test: str) -> sides.Side:
    """The slowest machine's median tick with its rollback. All four machines are in the one process."""

    def measure(trial: sides.Trial) -> sides.Reading:
        with tempfile.TemporaryDirectory() as folder:
            game, stats = Path(folder, "game"), Path(folder, "stats.json")
            sides.assemble(game, ["rollback/cairn", "online/cairn"], [])
            finished = process.run([trial.program, "test", game, "--filter", test, "--stats", stats])
            return sides.Reading(json.loads(stats.read_text())["tick_ms"], finished.peak_megabytes, [])

    return sides.Side("Cairn", measure)


def print_growth(name: str, both: list[sides.Side], ticks: int, rounds: int) -> None:
    """The two sizes take turns, and the growth is the median of each round's own."""
    pairs = [[side.measure(sides.Trial(name, ticks)) for side in both] for _ in range(rounds)]
    plain, grown = (results.summarise_side(list(readings), None) for readings in zip(*pairs, strict=True))
    growth = statistics.median(large.milliseconds / small.milliseconds for small, large in pairs)
    times = f"{plain.milliseconds:>9.3g}{grown.milliseconds:>9.4g}{growth:>8.1f}x"
    print(f"  {name:<26}{times}{plain.peak_megabytes:>9.0f}{grown.peak_megabytes:>9.0f}", flush=True)


def tenfold(rounds: int) -> None:
    print(f"\n{'tenfold':<28}{'ms':>9}{'at 10x':>9}{'':>9}{'peak MB':>9}{'at 10x':>9}")
    for name, (_, ticks, _, _) in GROWN.items():
        print_growth(name, [at_scale(name, 1), at_scale(name, 10)], ticks, rounds)
    print_growth("online", [match_among_boxes("plain"), match_among_boxes("grown")], 0, rounds)
    # Ten times as many samples would be past the limit.
    print_growth("flight, at 4x", [flying.cairn("", side, 2) for side in (8193, 16385)], 20, rounds)


def play_island(program: Path) -> tuple[dict[str, float], process.Finished]:
    """The game's own test plays it to the win."""
    with tempfile.NamedTemporaryFile(suffix=".json") as file:
        flags = ["--filter", "brings the ship home", "--stats", file.name]
        finished = process.run([program, "test", sides.ROOT / "examples/island", *flags])
        return json.loads(Path(file.name).read_text()), finished


def island(rounds: int) -> None:
    runs = [play_island(sides.CAIRN)[0] for _ in range(rounds)]
    median, high = (statistics.median(stats[key] for stats in runs) for key in ("tick_ms", "p99_tick_ms"))
    print(
        f"\nisland: {runs[0]['ticks']} ticks, with a median of {median:.3f} ms and a 99th percentile of {high:.3f} ms"
    )


def measure_island(trial: sides.Trial) -> sides.Reading:
    stats, finished = play_island(trial.program)
    return sides.Reading(stats["tick_ms"], finished.peak_megabytes, [stats["ticks"]])


BENCHMARKS = {"tenfold": tenfold, "island": island}
# What --baseline times in their place.
BASELINE_SCENES = {
    "tenfold": [
        Scene(f"{name} at 10x", statistic, ticks, [at_scale(name, 10)], [], 0)
        for name, (statistic, ticks, _, _) in GROWN.items()
    ],
    "island": [Scene("island", "median tick", 0, [sides.Side("Cairn", measure_island)], [], 0)],
}
