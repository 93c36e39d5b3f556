"""Turns a scene's readings into medians, ratios and verdicts. These types are also the layout of the JSON file."""

import math
import statistics
from dataclasses import dataclass

from scenes import Scene
from sides import Reading


@dataclass(frozen=True)
class SideResult:
    milliseconds: float  # the median of the rounds
    ratio_to_cairn: float | None
    peak_megabytes: float
    rounds: list[Reading]


@dataclass(frozen=True)
class Verdict:
    goal: str
    met: bool | None  # None when a side gave no reading, or did other work


@dataclass(frozen=True)
class SceneResult:
    name: str
    statistic: str
    ticks: int
    sides: dict[str, SideResult]
    missing: dict[str, str]  # for each side that was left out, how to get it
    errors: list[str]
    verdicts: list[Verdict]


def median_milliseconds(rounds: list[Reading]) -> float:
    return statistics.median(reading.milliseconds for reading in rounds)


def summarise_side(rounds: list[Reading], cairn_rounds: list[Reading] | None) -> SideResult:
    milliseconds = median_milliseconds(rounds)
    ratio = milliseconds / median_milliseconds(cairn_rounds) if cairn_rounds else None
    return SideResult(milliseconds, ratio, max(reading.peak_megabytes for reading in rounds), rounds)


def agree(first: list[float], second: list[float], tolerance: float) -> bool:
    return len(first) == len(second) and all(
        math.isclose(a, b, rel_tol=tolerance) for a, b in zip(first, second, strict=True)
    )


def checksum_errors(readings: dict[str, list[Reading]], tolerance: float | None) -> list[str]:
    checksums = [(side, reading.checksum) for side, rounds in readings.items() for reading in rounds]
    if not checksums or tolerance is None:
        return []
    reference_side, reference = checksums[0]
    wrong = {side: checksum for side, checksum in checksums if not agree(checksum, reference, tolerance)}
    return [f"checksums differ: {side} {checksum}, {reference_side} {reference}" for side, checksum in wrong.items()]


def judge(scene: Scene, sides: dict[str, SideResult]) -> list[Verdict]:
    verdicts = []
    for goal in scene.goals:
        ratio = sides[goal.side].ratio_to_cairn if goal.side in sides else None
        verdicts.append(Verdict(goal.text, None if ratio is None else ratio >= goal.least_ratio))
    if scene.draw_call_limit is not None:
        cairn = sides.get(scene.sides[0].name)
        calls = cairn.rounds[-1].draw_calls if cairn else None
        met = None if calls is None else calls < scene.draw_call_limit
        verdicts.append(Verdict(f"under {scene.draw_call_limit} draw calls", met))
    for growth in scene.triangle_goals:
        own, other = (
            sides[name].rounds[-1].triangles if name in sides else None for name in (scene.sides[0].name, growth.side)
        )
        verdicts.append(Verdict(growth.text, other / own >= growth.least_ratio if own and other else None))
    return verdicts


def summarise(
    scene: Scene, readings: dict[str, list[Reading]], missing: dict[str, str], errors: list[str]
) -> SceneResult:
    sides = {side: summarise_side(rounds, readings.get(scene.sides[0].name)) for side, rounds in readings.items()}
    disagreements = checksum_errors(readings, scene.checksum_tolerance)
    verdicts = judge(scene, {} if disagreements else sides)
    return SceneResult(scene.name, scene.statistic, scene.ticks, sides, missing, errors + disagreements, verdicts)
