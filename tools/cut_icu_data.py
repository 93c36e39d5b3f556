"""Extracts from ICU's 33 MB of data the 1 MB that finds grapheme boundaries and line break opportunities."""

import ctypes
import itertools
import struct
import sys
from pathlib import Path

# Thai, Lao, Khmer and Burmese have no spaces between words, so their breaks come from dictionaries.
WANTED = ("root.res", "char.brk", "line.brk", "thaidict.dict", "laodict.dict", "khmerdict.dict", "burmesedict.dict")
ALIGNMENT = 16


def padded(data: bytes) -> bytes:
    return data + bytes(-len(data) % ALIGNMENT)


def read_package(library: Path, version: str) -> tuple[bytes, dict[bytes, bytes]]:
    """ICU's "CmnD" format is a header that starts with its size, a count, and the offsets of each name and item."""
    start = ctypes.addressof(ctypes.c_char.in_dll(ctypes.CDLL(str(library)), f"icudt{version}_dat"))
    header = ctypes.string_at(start, ctypes.c_uint16.from_address(start).value)
    table = start + len(header)
    count = ctypes.c_uint32.from_address(table).value
    rows = list(struct.iter_unpack("=II", ctypes.string_at(table + 4, 8 * count)))
    places = {
        ctypes.string_at(table + name): (table + first, end - first)
        for (name, first), (_, end) in itertools.pairwise(rows)
    }
    names = sorted(f"icudt{version}l/brkitr/{name}".encode() for name in WANTED)
    return header, {name: ctypes.string_at(*places[name]) for name in names}


def write_package(header: bytes, items: dict[bytes, bytes]) -> bytes:
    table = struct.pack("=I", len(items))
    names = b"".join(name + b"\0" for name in items)
    name_offset = len(table) + 8 * len(items)
    item_offset = len(padded(bytes(name_offset) + names))
    for name, item in items.items():
        table += struct.pack("=II", name_offset, item_offset)
        name_offset += len(name) + 1
        item_offset += len(padded(item))
    return header + padded(table + names) + b"".join(map(padded, items.values()))


if __name__ == "__main__":
    Path(sys.argv[3]).write_bytes(write_package(*read_package(Path(sys.argv[1]), sys.argv[2])))
