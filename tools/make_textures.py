"""Draws the examples' textures. Run it from anywhere after changing a design."""

import math
import random
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
SIDE = 256

type Color = tuple[float, float, float]


def write_png(path: Path, shade: Callable[[int, int], Color]) -> None:
    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    rows = b"".join(
        b"\0" + bytes(min(255, max(0, round(channel))) for x in range(SIDE) for channel in shade(x, y))
        for y in range(SIDE)
    )
    header = struct.pack(">IIBBBBB", SIDE, SIDE, 8, 2, 0, 0, 0)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


def scaled(color: Color, factor: float) -> Color:
    return color[0] * factor, color[1] * factor, color[2] * factor


def wood(along: float, across: float, board: int) -> float:
    """The brightness of a board whose grain runs along the first coordinate."""
    chance = random.Random(board)
    wander = 2.5 * math.sin(along / 37 + chance.uniform(0, 6)) + math.sin(along / 13 + across / 9)
    grain = math.sin((across + wander) * 1.1) + 0.6 * math.sin((across + wander) * 0.37 + chance.uniform(0, 6))
    return chance.uniform(0.93, 1.05) + 0.035 * grain


def crate(x: int, y: int) -> Color:
    frame, brace, plank = 30, 15, 49
    pine: Color = (214, 160, 98)
    from_side, from_end = min(x, SIDE - 1 - x), min(y, SIDE - 1 - y)
    if math.hypot(from_side - frame / 2, from_end - frame / 2) < 4:
        return 84, 78, 74

    from_edge = min(from_side, from_end)
    if from_edge < frame:
        is_rail = from_end < frame
        seam = from_edge < 2 or abs((from_end if is_rail else from_side) - frame) < 2
        return scaled(pine, (wood(x, y, 1) if is_rail else wood(y, x, 2)) * (0.68 if seam else 1))

    from_diagonal = (x + y - SIDE) / math.sqrt(2)
    if abs(from_diagonal) < brace:
        return scaled(pine, wood(x - y, from_diagonal, 3) * (0.68 if abs(from_diagonal) > brace - 1.5 else 1))

    board, within = divmod(x - frame, plank)
    shadow = min(1, 0.72 + 0.035 * min(from_edge - frame, abs(from_diagonal) - brace))
    return scaled(pine, wood(y, x, 4 + board) * 0.84 * shadow * (0.55 if within < 2 else 1))


def tiles(x: int, y: int) -> Color:
    half = SIDE // 2
    on_joint = min(x % half, y % half, half - 1 - x % half, half - 1 - y % half) < 1
    is_light = (x // half + y // half) % 2 == 0
    return scaled((214, 217, 222), 0.8 if on_joint else 1 if is_light else 0.93)


if __name__ == "__main__":
    write_png(EXAMPLES / "hello/crate.png", crate)
    write_png(EXAMPLES / "physics/crate.png", crate)
    write_png(EXAMPLES / "physics/tiles.png", tiles)
