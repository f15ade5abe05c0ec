"""Shrinks a picture a strip at a time, so that a large one is never copied, and a PNG never held whole."""

import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
from PIL import Image as Pillow
from PIL.PngImagePlugin import PngImageFile

_ROWS = 256
_PNG_SIGNATURE_BYTES, _PNG_CHECKSUM_BYTES = 8, 4
_PLAIN_PNG_MODES = ("L", "LA", "RGB", "RGBA")
_PIECE_BYTES = 1 << 16


def shrunk(picture: Pillow.Image, file: BinaryIO, size: tuple[int, int]) -> Pillow.Image:
    """As 8-bit RGB. `picture` was opened from `file`, and has not been decoded."""
    small, row = Pillow.new("RGB", size), 0
    for strip in _png_strips(picture, file) if _is_plain_png(picture) else _cut_strips(picture):
        top, bottom = (round(edge * size[1] / picture.height) for edge in (row, row + strip.height))
        if bottom > top:
            small.paste(_as_rgb(strip).resize((size[0], bottom - top), Pillow.Resampling.HAMMING), (0, top))
        row += strip.height
    small.info = picture.info
    return small


def _as_rgb(strip: Pillow.Image) -> Pillow.Image:
    if strip.mode.startswith("I"):
        # Pillow would clip 16-bit grey rather than scale it.
        strip = Pillow.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
    return strip.convert("RGB")


def _cut_strips(picture: Pillow.Image) -> Iterator[Pillow.Image]:
    for top in range(0, picture.height, _ROWS):
        yield picture.crop((0, top, picture.width, min(top + _ROWS, picture.height)))


def _is_plain_png(picture: Pillow.Image) -> bool:
    """Eight bits a channel, with its rows in order."""
    if not isinstance(picture, PngImageFile) or picture.info.get("interlace"):
        return False
    return picture.mode in _PLAIN_PNG_MODES and picture.tile[0][3] == picture.mode


def _png_strips(picture: Pillow.Image, file: BinaryIO) -> Iterator[Pillow.Image]:
    """Each row is coded against the one above, so each strip is decoded under the last row of the one before."""
    mode, width = picture.mode, picture.width
    inflater, pieces, above = zlib.decompressobj(), _png_data(file), bytes(width * len(mode))
    for top in range(0, picture.height, _ROWS):
        rows = min(_ROWS, picture.height - top) + 1
        coded = bytearray(b"\0" + above)
        while lacking := rows * (len(above) + 1) - len(coded):
            piece = inflater.unconsumed_tail or next(pieces, b"")
            coded += (inflated := inflater.decompress(piece, lacking))
            if not inflated and (inflater.eof or not piece):
                raise EOFError
        strip = Pillow.frombytes(mode, (width, rows), zlib.compress(coded, 0), "zip", mode)
        above = strip.crop((0, rows - 1, width, rows)).tobytes()
        yield strip.crop((0, 1, width, rows))


def _png_data(file: BinaryIO) -> Iterator[bytes]:
    start = _PNG_SIGNATURE_BYTES
    while file.seek(start) and len(header := file.read(8)) == 8:
        length, kind = struct.unpack(">I4s", header)
        start += len(header) + length + _PNG_CHECKSUM_BYTES
        while kind == b"IDAT" and (piece := file.read(min(length, _PIECE_BYTES))):
            length -= len(piece)
            yield piece
