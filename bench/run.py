"""Times the benchmark scenes in Cairn and in its peers, alternating. Run it as ./dev bench.

Exits 1 if a program fails or the checksums disagree. A missed goal or a peer that is not installed is only reported.
"""

import argparse
import dataclasses
import json
import platform
import sys
from pathlib import Path

import crowds
import extremes
from process import RunError
from results import SceneResult, summarise
from scenes import CORES, SCENES, Scene
from sides import NotInstalledError, Reading

# Checking plans makes this driver large, which would count in the peak memory of every later program.
OTHERS = extremes.BENCHMARKS | crowds.BENCHMARKS
VERDICT_WORDS = {True: "met", False: "MISSED", None: "not measured"}


def cpu_name() -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.machine()


def run_scene(scene: Scene, rounds: int) -> SceneResult:
    readings: dict[str, list[Reading]] = {}
    missing: dict[str, str] = {}
    errors: dict[str, str] = {}
    # Sides take turns, so that a change in the machine's load or clock falls on all of them.
    for _ in range(rounds):
        for side in scene.sides:
            if side.name in missing or side.name in errors:
                continue
            try:
                reading = side.measure(scene.name, scene.ticks)
            except NotInstalledError as package:
                missing[side.name] = str(package)
            except RunError as error:
                errors[side.name] = f"{side.name}: {error}"
            else:
                readings.setdefault(side.name, []).append(reading)
    return summarise(scene, readings, missing, list(errors.values()))


def print_table(result: SceneResult) -> None:
    title = f"{result.name}: {result.statistic} of {result.ticks}"
    print(f"\n{title:<28}{'ms':>9}{'range':>18}{'/ Cairn':>10}{'peak MB':>10}")
    for name, side in result.sides.items():
        times = [reading.milliseconds for reading in side.rounds]
        spread = f"{min(times):.3g} - {max(times):.3g}"
        ratio = "-" if side.ratio_to_cairn is None else f"{side.ratio_to_cairn:.2f}x"
        draw_calls = side.rounds[-1].draw_calls
        note = "" if draw_calls is None else f"  draw calls: {draw_calls}"
        note += "" if side.rounds[-1].triangles is None else f"  triangles: {side.rounds[-1].triangles}"
        print(f"  {name:<26}{side.milliseconds:>9.4g}{spread:>18}{ratio:>10}{side.peak_megabytes:>10.0f}{note}")
    for name, package in result.missing.items():
        print(f"  {name:<26}  missing: install {package if ' ' in package else f"Debian's {package}"}")
    for verdict in result.verdicts:
        print(f"  goal {verdict.goal}: {VERDICT_WORDS[verdict.met]}")
    for error in result.errors:
        print(f"  ERROR {error}")
    sys.stdout.flush()


def parse_arguments() -> argparse.Namespace:
    names = [scene.name for scene in SCENES] + list(OTHERS)
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("scenes", nargs="*", metavar="SCENE", default=names, help=f"{', '.join(names)} (default: all)")
    parser.add_argument("--rounds", type=int, default=3, metavar="N", help="runs of each side (default: 3)")
    parser.add_argument("--json", type=Path, metavar="F", help="also write every reading to this file")
    arguments = parser.parse_intermixed_args()
    for name in arguments.scenes:
        if name not in names:
            parser.error(f"no scene named '{name}': choose from {', '.join(names)}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if arguments.json and not arguments.json.parent.is_dir():
        parser.error(f"--json: no folder {arguments.json.parent}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    print(f"{cpu_name()}; cores: {CORES}; rounds: {arguments.rounds}. Bullet runs on one thread.", flush=True)
    results = []
    for scene in SCENES:
        if scene.name in arguments.scenes:
            results.append(run_scene(scene, arguments.rounds))
            print_table(results[-1])
    for name, measure in OTHERS.items():
        if name in arguments.scenes:
            measure(arguments.rounds)
    if arguments.json:
        scenes = [dataclasses.asdict(result) for result in results]
        document = {"version": 1, "cpu": cpu_name(), "cores": CORES, "scenes": scenes}
        arguments.json.write_text(json.dumps(document, indent=2) + "\n")
    return 1 if any(result.errors for result in results) else 0


if __name__ == "__main__":
    sys.exit(main())
