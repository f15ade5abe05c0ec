"""Which parts of the board the dice hide from the camera."""

import cv2
import numpy as np

from calibration.arrays import Array, Flags, Points, project
from calibration.dittle import CENTRES, SIZE, Placement
from companion.vision.dittle import thresholds

SCALE = 12
"""Pixels to a square in a mask. Masks have one square of margin, as straightened views do."""
PIXELS = SCALE * (SIZE + 2)
POINTS = np.stack(np.meshgrid(*[(np.arange(PIXELS) + 0.5) / SCALE - 1] * 2), axis=-1)
"""Each pixel of a mask, in board coordinates."""
ON_GRID = ((POINTS > 0) & (POINTS < SIZE)).all(axis=-1)
BASE_ROWS = np.r_[:SIZE, SIZE * (SIZE - 1) : SIZE * SIZE]
"""Indices of Black's starting squares, then White's."""
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
_SUBPIXEL_BITS = 4


def silhouettes(placement: Placement, centres: Points) -> Flags:
    """A mask of the board that is hidden by dice at these centres: their tops, sides and feet."""
    mask = np.zeros((PIXELS, PIXELS), np.uint8)
    feet = centres[:, None] + _SQUARE * (placement.die + 2 * thresholds.LEEWAY)
    for outline in np.concatenate([feet, project(placement.lift, feet)], axis=1):
        points = np.rint(((outline + 1) * SCALE - 0.5) * 2**_SUBPIXEL_BITS).astype(np.int32)
        cv2.fillConvexPoly(mask, cv2.convexHull(points), (1,), shift=_SUBPIXEL_BITS)
    return mask.astype(bool)


def starting_silhouettes(placement: Placement) -> Flags:
    return silhouettes(placement, CENTRES[BASE_ROWS])


def sample(mask: Array, points: Points) -> Array:
    """The mask's values at points in board coordinates."""
    pixels = np.minimum(np.maximum((points + 1) * SCALE, 0), PIXELS - 1).astype(int)
    values: Array = mask[pixels[..., 1], pixels[..., 0]]
    return values
