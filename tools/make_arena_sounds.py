"""Synthesises the arena example's sounds, with the instruments of make_sounds.py. Run it as that one is run."""

import math

from make_sounds import TURN, Samples, add, band, noise, pitch, ring, sample, save, shaped, struck


def beep() -> Samples:
    return ring(pitch(76), 0.25, [(1, 1, 12), (2, 0.3, 18)])


def whistle() -> Samples:
    """The pea makes the pitch flutter."""
    tone = sample(0.45, lambda time: math.sin(TURN * 2300 * time + 4 * math.sin(TURN * 38 * time)))
    return shaped(tone, struck(2, 0.02))


def kick() -> Samples:
    thump = ring(120, 0.22, [(1, 1, 22), (2.4, 0.5, 35), (4.1, 0.25, 60)])
    return add(thump, shaped(band(noise(0.04, 1), 500, 3000), struck(130, 0.0005)), gain=2)


def dash() -> Samples:
    return shaped(band(noise(0.35, 2), 400, 2200), struck(10, 0.04))


def hop() -> Samples:
    return shaped(sample(0.16, lambda time: math.sin(TURN * (260 + 1300 * time) * time)), struck(14))


def cheer() -> Samples:
    def horns(time: float) -> float:
        return sum(math.sin(TURN * pitch(note) * n * time) / n for note in (58, 62, 65) for n in range(1, 6))

    crowd = shaped(band(noise(2.5, 3), 350, 1700), lambda time: min(1, time / 0.25, (2.5 - time) / 1.6))
    return add(crowd, shaped(sample(1.2, horns), struck(2.5, 0.03)), gain=0.06)


def main() -> None:
    for make in beep, cheer, dash, hop, kick, whistle:
        save(f"arena/sounds/{make.__name__}.ogg", make())


if __name__ == "__main__":
    main()
