"""A cheap summary of a picture, for telling how the light and the table have changed since another."""

import cv2
import numpy as np

from companion.vision.light import BURNT_LEVEL
from hardware.camera import Image

_STRIDE_PIXELS = 8
_CELLS = (40, 30)
_CHANGED_LEVELS = 16
"""Of 255, in a cell's mean. Noise is far less, and a piece far more."""
_CHANGED_SHARE = 0.004
"""Of the cells: about one die."""


class Summary:
    def __init__(self, image: Image) -> None:
        small = np.ascontiguousarray(image[::_STRIDE_PIXELS, ::_STRIDE_PIXELS])
        at_most = np.bincount(small[..., 1].ravel(), minlength=256).cumsum() / small[..., 1].size
        self.burnt_share = 1 - float(at_most[BURNT_LEVEL - 1])
        self.clipped_share = 1 - float((cv2.inRange(small, (0, 0, 0), (BURNT_LEVEL - 1,) * 3) > 0).mean())
        """In any colour. A red card does this in good light, but so does wood under a new lamp."""
        self.median = int(at_most.searchsorted(0.5))
        self.highlights = int(at_most.searchsorted(0.99))
        self._cells = cv2.resize(small, _CELLS, interpolation=cv2.INTER_AREA)

    def same_as(self, other: "Summary") -> bool:
        changed = cv2.absdiff(self._cells, other._cells).max(axis=2) > _CHANGED_LEVELS
        return bool(changed.mean() < _CHANGED_SHARE)
