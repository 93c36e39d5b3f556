"""`windows`: the packed Windows player under Wine, beside the Linux one. `./dev windows` must have built it."""

import json
import shutil
import statistics
import tempfile
from pathlib import Path

import process
import sides
from scenes import CORES

# Each scene's statistic and its ticks.
SCENES = {"movers": ("tick_ms", 120), "pile": ("mean_tick_ms", 300)}
WINE = {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=", "WINEPREFIX": str(sides.CACHE / "wine")}


def compare(scene: str, rounds: int, folder: Path) -> None:
    statistic, ticks = SCENES[scene]
    sides.assemble(folder / "game", [f"{scene}/cairn"], [])
    commands: dict[str, list[str | Path]] = {
        "linux": [folder / "linux/play"],
        "windows": ["wine", folder / "windows/play.exe"],
    }
    for target in commands:
        process.run([sides.CAIRN, "pack", folder / "game", "--target", target, "-o", folder / target])
    flags = [
        "--headless",
        "--ticks",
        str(ticks),
        "--threads",
        str(CORES),
        "--saves",
        str(folder),
        "--stats",
        f"{folder}/stats.json",
    ]
    times: dict[str, list[float]] = {target: [] for target in commands}
    hashes = set()
    for _ in range(rounds):
        for target, command in commands.items():
            process.run([*command, *flags], WINE)
            stats = json.loads((folder / "stats.json").read_text())
            times[target].append(stats[statistic])
            hashes.add(stats["state_hash"])
    if len(hashes) != 1:
        raise process.RunError(f"{scene}: the hashes differ")
    ratios = [under_wine / native for native, under_wine in zip(*times.values(), strict=True)]
    medians = "".join(f"{statistics.median(each):>10.3g}" for each in times.values())
    print(
        f"  {scene:<10}{medians}{statistics.median(ratios):>8.2f}x ({min(ratios):.2f} - {max(ratios):.2f})", flush=True
    )


def windows(rounds: int) -> None:
    if not shutil.which("wine") or not (sides.PROGRAMS / "cairn-player.exe").exists():
        print("\nwindows: missing: install Wine, and run ./dev windows")
        return
    print(f"\n{'windows':<12}{'Linux':>10}{'Wine':>10}   goal: within 1.2x")
    for scene in SCENES:
        with tempfile.TemporaryDirectory() as folder:
            compare(scene, rounds, Path(folder))


BENCHMARKS = {"windows": windows}
