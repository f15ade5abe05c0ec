"""Telling from a video file's outline, before any decoding, whether it is one and is all there.

FFmpeg would play half a file without complaint, and follow a playlist to other files or the network.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from typing import BinaryIO

MAX_PARTS = 100_000
_MP4_OPENINGS = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
_MATROSKA = b"\x1a\x45\xdf\xa3"


class Outline(Enum):
    WHOLE = auto()
    CUT_SHORT = auto()
    FOREIGN = auto()


def outline(file: BinaryIO, size: int) -> Outline:
    head = file.read(12)
    try:
        if head[4:8] in _MP4_OPENINGS:
            end = max((stop for _, _, stop in _boxes(file, 0, size)), default=0)
        elif head[:4] == b"RIFF" and head[8:] == b"AVI ":
            end = 8 + int.from_bytes(head[4:8], "little")
        elif head[:4] == _MATROSKA:
            end = _element_end(file, _element_end(file, 0, size), size)
        else:
            return Outline.FOREIGN
    except struct.error:
        return Outline.CUT_SHORT
    return Outline.WHOLE if end <= size else Outline.CUT_SHORT


def playing_seconds(file: BinaryIO, size: int) -> float | None:
    """How long an MP4 says it plays. One trimmed on a phone holds more frames than it shows."""
    with suppress(StopIteration, struct.error, ZeroDivisionError):
        start, stop = 0, size
        for wanted in (b"moov", b"mvhd"):
            start, stop = next((a, b) for name, a, b in _boxes(file, start, stop) if name == wanted)
        file.seek(start)
        header = file.read(32)
        ticks_a_second, ticks = struct.unpack_from(">20xIQ" if header[:1] == b"\x01" else ">12xII", header)
        return ticks / ticks_a_second or None
    return None


def _boxes(file: BinaryIO, start: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    """Each MP4 box between two offsets: its name, where its content starts, and where it stops."""
    for _ in range(MAX_PARTS):
        if start + 8 > end:
            return
        file.seek(start)
        length, name = struct.unpack(">I4s", file.read(8))
        if not name.isalnum():  # some phones append data of their own
            return
        if length == 1:
            (length,) = struct.unpack(">Q", file.read(8))
        stop = start + length if length >= 8 else end
        yield name, file.tell(), stop
        start = stop


def _element_end(file: BinaryIO, start: int, size: int) -> int:
    """Where the top-level Matroska element at `start` ends. One written live has no stated length."""
    file.seek(min(start, size) + 4)
    (first,) = struct.unpack("B", file.read(1))
    digits = 9 - max(first.bit_length(), 1)
    unstated = (1 << 7 * digits) - 1
    length = int.from_bytes(bytes([first]) + file.read(digits - 1), "big") & unstated
    return size if length == unstated else start + 4 + digits + length
