"""Synthesises the island example's sounds, with the instruments of make_sounds.py. Run it as that one is run."""

import math
import random

from make_sounds import (
    TURN,
    Samples,
    add,
    band,
    bubble,
    chime,
    click,
    fire,
    noise,
    pad,
    pitch,
    ring,
    sample,
    save,
    shaped,
    silence,
    struck,
)


def pluck(note: int) -> Samples:
    return ring(pitch(note), 1.6, [(1, 1, 3.2), (2, 0.45, 5), (3, 0.2, 8), (4, 0.08, 12)])


def tune() -> list[Samples]:
    """Eight bars of a slow jig in D Dorian: a harp at the left, and the melody at the right."""
    beat = 0.3
    roots = [50, 48, 43, 45, 50, 48, 43, 50]
    air = [
        [74, 0, 69, 74, 76, 77],
        [76, 0, 72, 67, 0, 72],
        [71, 0, 74, 79, 77, 74],
        [76, 0, 0, 69, 0, 0],
        [74, 0, 77, 81, 0, 77],
        [79, 0, 76, 72, 74, 76],
        [74, 0, 71, 67, 69, 71],
        [74, 0, 0, 0, 0, 0],
    ]
    left, right = silence(96 * beat), silence(96 * beat)
    for bar, (root, notes) in enumerate(zip(roots * 2, air * 2, strict=True)):
        start = 6 * bar * beat
        drone = pad(root, 9 * beat, 1)
        add(left, drone, start - beat, 0.25)
        add(right, drone, start - beat, 0.25)
        for step, (interval, note) in enumerate(zip((0, 7, 12, 14, 12, 7), notes, strict=True)):
            harp = pluck(root + interval)
            add(left, harp, start + step * beat, 0.3)
            add(right, harp, start + step * beat, 0.15)
            # The melody rests for the first four bars.
            if note and bar >= 4:
                add(left, pluck(note), start + step * beat, 0.25)
                add(right, pluck(note), start + step * beat, 0.45)
    return [left, right]


def surf() -> Samples:
    """Two waves, each a rumble and then a hiss."""
    rumble, hiss = band(noise(10, 1), 60, 500), band(noise(10, 2), 900, 4000)
    swell = sample(10, lambda time: math.sin(TURN * time / 10) ** 4)
    wash = sample(10, lambda time: math.sin(TURN * (time - 0.9) / 10) ** 6)
    return [a * (0.3 + s) + b * (0.03 + 0.3 * w) for a, b, s, w in zip(rumble, hiss, swell, wash, strict=True)]


def step() -> Samples:
    return shaped(band(noise(0.12, 3), 120, 1400), struck(45, 0.006))


def clack() -> Samples:
    stone = ring(420, 0.2, [(1, 1, 50), (1.7, 0.8, 60), (2.9, 0.6, 80), (4.6, 0.4, 120)])
    return add(stone, shaped(band(noise(0.05, 4), 800, 5000), struck(120, 0.0005)), gain=2.5)


def crash() -> Samples:
    dice = random.Random(5)
    boom = shaped(band(noise(1.4, 6), 30, 260), struck(4))
    for _ in range(18):
        add(boom, clack(), dice.triangular(0, 1, 0), dice.uniform(0.005, 0.04))
    return boom


def splash() -> Samples:
    dice = random.Random(7)
    spray = shaped(band(noise(0.9, 8), 400, 4500), struck(6, 0.02))
    for _ in range(25):
        add(spray, bubble(dice.uniform(300, 1200)), dice.uniform(0, 0.6), dice.uniform(0.05, 0.25))
    return spray


def whoosh() -> Samples:
    return shaped(band(noise(0.35, 9), 300, 1500), lambda time: math.sin(math.pi * time / 0.35) ** 3)


def whistle() -> Samples:
    def note(seconds: float, hertz: float, rise: float) -> Samples:
        tone = sample(seconds, lambda time: math.sin(TURN * (hertz + rise * time / 2) * time))
        return shaped(tone, struck(2, 0.03))

    return note(0.14, 1300, 2500) + silence(0.05) + note(0.3, 1400, 2400)


def horn() -> Samples:
    def reeds(time: float) -> float:
        return sum(math.sin(TURN * pitch(note) * n * time) / math.pow(n, 1.4) for note in (50, 57) for n in range(1, 9))

    return shaped(sample(2.6, reeds), lambda time: min(1, time / 0.25, (2.6 - time) / 1.1))


def fanfare() -> Samples:
    chord = silence(3)
    for index, note in enumerate((62, 66, 69, 74, 78, 81, 86)):
        add(chord, pluck(note), 0.11 * index)
    return add(chord, pad(62, 3, 1), gain=0.5)


def main() -> None:
    save("island/sounds/tune.ogg", *tune())
    for make in chime, clack, click, crash, fanfare, fire, horn, splash, step, surf, whistle, whoosh:
        save(f"island/sounds/{make.__name__}.ogg", make())


if __name__ == "__main__":
    main()
