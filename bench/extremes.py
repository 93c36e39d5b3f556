"""Cairn alone: `tenfold` at ten times each scene's size, and `island` for the slowest ticks of a real game."""

import json
import statistics
import tempfile
from pathlib import Path

import crowds
import flying
import process
import results
import sides
from scenes import CORES, HERD

# Each scene's statistic, its ticks, the size that it is drawn at, and its layers.
GROWN: dict[str, tuple[str, int, str | None, list[str]]] = {
    "movers": ("tick_ms", 60, None, []),
    "mixed": ("tick_ms", 30, None, []),
    "hierarchy": ("tick_ms", 60, None, []),
    "particles": ("tick_ms", 60, None, []),
    "herd": ("tick_ms", 60, None, HERD),
    "pile": ("mean_tick_ms", 300, None, []),
    "cubes": ("frame_ms", 20, "1280x720", []),
    "lights": ("frame_ms", 20, "1280x720", []),
}


def print_growth(name: str, scene: str, both: list[sides.Side], ticks: int, rounds: int) -> None:
    """The two sizes take turns, and the growth is the median of each round's own."""
    pairs = [[side.measure(scene, ticks) for side in both] for _ in range(rounds)]
    plain, grown = (results.summarise_side(list(readings), None) for readings in zip(*pairs, strict=True))
    growth = statistics.median(large.milliseconds / small.milliseconds for small, large in pairs)
    times = f"{plain.milliseconds:>9.3g}{grown.milliseconds:>9.4g}{growth:>8.1f}x"
    print(f"  {name:<26}{times}{plain.peak_megabytes:>9.0f}{grown.peak_megabytes:>9.0f}", flush=True)


def tenfold(rounds: int) -> None:
    print(f"\n{'tenfold':<28}{'ms':>9}{'at 10x':>9}{'':>9}{'peak MB':>9}{'at 10x':>9}")
    for name, (statistic, ticks, size, layers) in GROWN.items():
        both = [sides.cairn(name, CORES, statistic, size, layers, scale=scale) for scale in (1, 10)]
        print_growth(name, name, both, ticks, rounds)
    # Ten times as many samples would be past the limit.
    print_growth("flight, at 4x", "flight", [flying.cairn("", side, 2) for side in (8193, 16385)], 20, rounds)


def island(rounds: int) -> None:
    """The game's own test plays it to the win."""
    runs = []
    with tempfile.NamedTemporaryFile(suffix=".json") as file:
        for _ in range(rounds):
            flags = ["--filter", "brings the ship home", "--stats", file.name]
            process.run([sides.PROGRAMS / "cairn", "test", sides.ROOT / "examples/island", *flags])
            runs.append(json.loads(Path(file.name).read_text()))
    median, high = (statistics.median(stats[key] for stats in runs) for key in ("tick_ms", "p99_tick_ms"))
    print(f"\nisland: {runs[0]['ticks']} ticks, with a median of {median:.3f} ms")
    print(f"  99th percentile {high:.3f} ms, within 2x the median: {crowds.verdict(high <= 2 * median)}")


BENCHMARKS = {"tenfold": tenfold, "island": island}
