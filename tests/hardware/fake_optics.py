"""Light, lens and tone curve: what lies between a table and the pictures of either fake camera."""

from collections.abc import Callable
from dataclasses import dataclass, field

import cv2
import numpy as np

GAMMA = 2.2
# Module 3's aperture of 2.6 mm, times its focal length of 940 pixels in a picture 1280 wide.
BLUR_PIXELS_PER_DIOPTRE = 2.5
_LINEAR = (np.arange(256) / 255) ** GAMMA


def plain(colour=(150, 150, 150)):
    return np.full((240, 320, 3), colour, np.uint8)


def chequered(dark=60, pale=200):
    squares = np.where(np.indices((12, 16)).sum(0) % 2, pale, dark).astype(np.uint8)
    return cv2.merge([np.kron(squares, np.ones((20, 20), np.uint8))] * 3)


@dataclass
class Room:
    table: Callable[[], np.ndarray] | np.ndarray = field(default_factory=chequered)
    """As a perfect camera would show it, with `light` and its exposure both 1."""
    light: float = 1.0
    tint: tuple = (1.0, 1.0, 1.0)
    """Of the lamps, in blue, green and red."""
    dioptres: float = 1.8
    smear: float = 0.0
    """Pixels of blur that no focusing cures."""

    def look(self):
        return self.table() if callable(self.table) else self.table


def _samples(table):
    stride = max(1, table.shape[1] // 80)
    return table[::stride, ::stride, 1]


def luminance(table, exposure):
    """A sensor's statistics, from dark to bright. They saturate as its pixels do."""
    return np.sort(np.minimum(_LINEAR[_samples(table)] * exposure, 1.0), axis=None)


def has_texture(table):
    """Whether the middle, where a camera looks for focus, has any edge."""
    height, width = table.shape[:2]
    middle = table[height // 4 : -height // 4 : 4, width // 4 : -width // 4 : 4, 1]
    return (np.abs(np.diff(middle.astype(int))) > 30).mean() > 0.001


def photograph(room, table, lens, gains, *, adaptive_contrast=False):
    """`gains` are the exposure of blue, green and red."""
    blur = (abs(lens - room.dioptres) * BLUR_PIXELS_PER_DIOPTRE + room.smear) * table.shape[1] / 1280
    if blur > 2:
        table = cv2.blur(table, (int(blur) | 1,) * 2)
    curves = 255 * np.minimum(np.outer(_LINEAR, np.multiply(room.tint, gains) * room.light), 1) ** (1 / GAMMA)
    if adaptive_contrast:
        # Each frame's darkest 1% is pulled toward black, and its brightest 5% toward white, by a limited amount.
        low, high = curves[np.percentile(_samples(table), (1, 95)).astype(int), 1].clip(1, 254)
        stretched = (0, max(low - 2, min(low, 4)), max(high, min(high + 8, 242)), 255)
        curves = np.interp(curves, (0, low, high, 255), stretched)
    return cv2.LUT(table, curves.round().astype(np.uint8)[np.newaxis])
