"""Cairn alone: `tenfold` at ten times each scene's size, and `island` for the slowest ticks of a real game."""

import json
import statistics
import tempfile
from pathlib import Path

import crowds
import flying
import process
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


def print_growth(name: str, plain: sides.Reading, grown: sides.Reading) -> None:
    times = f"{plain.milliseconds:>9.3g}{grown.milliseconds:>9.4g}{grown.milliseconds / plain.milliseconds:>8.1f}x"
    print(f"  {name:<26}{times}{plain.peak_megabytes:>9.0f}{grown.peak_megabytes:>9.0f}", flush=True)


def tenfold(_rounds: int) -> None:
    print(f"\n{'tenfold, one round':<28}{'ms':>9}{'at 10x':>9}{'':>9}{'peak MB':>9}{'at 10x':>9}")
    for name, (statistic, ticks, size, layers) in GROWN.items():
        both = [sides.cairn(name, CORES, statistic, size, layers, scale=scale) for scale in (1, 10)]
        print_growth(name, *(side.measure(name, ticks) for side in both))
    # Ten times as many samples would be past the limit.
    print_growth("flight, at 4x", *(flying.cairn("", side, 2).measure("flight", 20) for side in (8193, 16385)))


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
