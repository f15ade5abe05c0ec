"""Telling, without decoding it, whether a file is a video and is all there.

FFmpeg would play half a file without complaint, and follow a playlist to other files or the network.
"""

import struct
from enum import Enum, auto
from pathlib import Path
from typing import BinaryIO

MAX_PARTS = 100_000
_MP4_OPENINGS = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
_MATROSKA = b"\x1a\x45\xdf\xa3"


class Container(Enum):
    WHOLE = auto()
    CUT_SHORT = auto()
    FOREIGN = auto()


def outline(file: BinaryIO, size: int) -> Container:
    head = file.read(12)
    try:
        if head[4:8] in _MP4_OPENINGS:
            end = _boxes_end(file, size)
        elif head[:4] == b"RIFF" and head[8:] == b"AVI ":
            end = 8 + int.from_bytes(head[4:8], "little")
        elif head[:4] == _MATROSKA:
            end = _element_end(file, _element_end(file, 0, size), size)
        else:
            return Container.FOREIGN
    except struct.error:
        return Container.CUT_SHORT
    return Container.WHOLE if end <= size else Container.CUT_SHORT


def accounts_for_its_length(path: Path, pictures_seconds: float, slack: float) -> bool:
    """Whether a clip that seemed to end early is whole: it was trimmed on a phone, or its sound goes on."""
    import av.logging  # costs up to 30 MB, so no other clip pays for it

    av.logging.set_level(av.logging.PANIC)
    try:
        with av.open(str(path.absolute()), metadata_errors="ignore") as clip:
            video, stated = clip.streams.video[0], (clip.duration or 0) / av.time_base
            last_picture = end = 0.0
            for packet in clip.demux():
                if packet.pts is not None and (tick := float(packet.time_base or 0)):
                    end = max(end, (packet.pts + (packet.duration or 0)) * tick)
                    if packet.stream.index == video.index:
                        last_picture = max(last_picture, (packet.pts - (video.start_time or 0)) * tick)
    except (av.FFmpegError, IndexError):
        return False
    return min(last_picture, stated or last_picture) <= pictures_seconds + slack and stated <= end + slack


def _boxes_end(file: BinaryIO, size: int) -> int:
    """Where the last top-level MP4 box ends."""
    end = 0
    for _ in range(MAX_PARTS):
        if end + 8 > size:
            break
        file.seek(end)
        length, name = struct.unpack(">I4s", file.read(8))
        if not name.isalnum():  # some phones append data of their own
            break
        if length == 1:
            (length,) = struct.unpack(">Q", file.read(8))
        end = end + length if length >= 8 else size
    return end


def _element_end(file: BinaryIO, start: int, size: int) -> int:
    """Where the top-level Matroska element at `start` ends. One written live has no stated length."""
    file.seek(min(start, size) + 4)
    (first,) = struct.unpack("B", file.read(1))
    digits = 9 - max(first.bit_length(), 1)
    unstated = (1 << 7 * digits) - 1
    length = int.from_bytes(bytes([first]) + file.read(digits - 1), "big") & unstated
    return size if length == unstated else start + 4 + digits + length
