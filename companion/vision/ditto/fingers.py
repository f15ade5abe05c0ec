"""Whether a hand is on a card, or only beside it."""

from math import log

import numpy as np

from calibration.arrays import Array
from companion.vision.core.illumination import logarithm
from companion.vision.core.thresholds import DEEPEST_SHADE
from companion.vision.ditto import stream_thresholds as thresholds
from companion.vision.ditto.patches import Pyramid
from companion.vision.ditto.quads import Quad

_SIZE, _MARGIN = (48, 64), 4
_OUTSIDE, _INSIDE = _MARGIN - 3, (_MARGIN, _MARGIN + 1, _MARGIN + 3)


def is_held(picture: Pyramid, card: Quad) -> bool:
    """A finger carries one colour across the card's edge, and it is not the colour of the rest of that edge."""
    width, height = (side - 2 * _MARGIN for side in _SIZE)
    patch = logarithm(picture.cut(card, _SIZE, rim=-_MARGIN / _SIZE[0]))

    def lap(depth: int) -> Array:
        across, down = slice(_MARGIN, _MARGIN + width), slice(_MARGIN, _MARGIN + height)
        sides = patch[depth, across], patch[down, -1 - depth], patch[-1 - depth, across], patch[down, depth]
        return np.concatenate(sides)

    outside, inside = lap(_OUTSIDE), np.stack([lap(depth) for depth in _INSIDE])
    steps = inside - np.median(inside, axis=1, keepdims=True)
    # A shadow's edge also crosses both, but is grey and shallow.
    unusual = (np.ptp(steps, axis=2) > thresholds.SKIN_HUE) | (np.abs(steps).max(axis=2) > -log(DEEPEST_SHADE))
    unbroken = np.abs(inside - outside).max(axis=(0, 2)) < thresholds.CARD_STEP
    return bool(np.count_nonzero(unusual.any(axis=0) & unbroken) >= thresholds.FINGER_WIDTH * width)
