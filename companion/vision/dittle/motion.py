"""Which squares are moving, and which have changed since they were read. This is all that most frames cost."""

from typing import NamedTuple

import cv2
import numpy as np

from calibration.dittle import CORNERS, SIZE, Array, Placement
from companion.vision.dittle.picture import from_view
from companion.vision.dittle.survey import fit_plane
from hardware.camera import Image

_BLOCKS = 3  # to a square
_SAMPLES = 3  # to a block
_SIDE = SIZE * _BLOCKS
_A_SQUARE = np.ones((_BLOCKS, 3 * _BLOCKS), np.uint8)  # its blocks, with their colours side by side
_LEAST_CHANGE = 5.0  # grey levels
_CHANGE_SHARE = 0.1  # of the board's brightness
_NOISE_MULTIPLE = 2.8
_NOISE_MEMORY = 0.15
_FLICKER = 0.08
_STILL_SECONDS = 0.1
_RESTING_SECONDS = 0.5
_FIDGET_SECONDS = 1.6  # longer than a hand takes to make a move


class _Look(NamedTuple):
    blocks: Array
    brightness: float


class Motion:
    def __init__(self, placement: Placement) -> None:
        self._to_picture = fit_plane(CORNERS, np.array(placement.corners)) @ from_view(_BLOCKS * _SAMPLES, 0)
        self._previous: _Look | None = None
        self._as_read: _Look | None = None
        self._noise = 0.0
        self._moved_at = np.full(SIZE * SIZE, -np.inf)
        self._calm_at = -np.inf
        """When the board was last read, or last needed no reading."""
        self._now = 0.0
        self.stale: Array = np.ones(SIZE * SIZE, bool)
        """The squares whose last reading no longer holds."""

    def see(self, image: Image, t: float) -> None:
        side = _SIDE * _SAMPLES
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        samples = cv2.warpPerspective(image, self._to_picture, (side, side), flags=flags)
        blocks = cv2.resize(samples, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).astype(np.float32)
        look = _Look(blocks, sum(cv2.mean(blocks)) / 3 + 1)
        threshold = max(_LEAST_CHANGE, _CHANGE_SHARE * look.brightness, _NOISE_MULTIPLE * self._noise)
        if t < self._now:
            self._moved_at[:] = self._calm_at = -np.inf
        if self._previous is not None:
            change = _change(look, self._previous)
            usual = min(float(np.sort(change)[len(change) // 3]), threshold)
            self._noise += _NOISE_MEMORY * (usual - self._noise)
            moving = change > threshold
            self._moved_at[moving] = t
            self.stale |= moving
        if self._as_read is not None:
            self.stale |= _change(look, self._as_read) > threshold
        if not self.stale.any():
            self._calm_at = t
        self._previous, self._now = look, t

    @property
    def worth_reading(self) -> bool:
        """The whole board has come to rest, or a part of it has while an arm fidgets elsewhere."""
        if not self.stale.any():
            return False
        if not self.moving.any():
            return True
        rested = self._now - self._moved_at >= _RESTING_SECONDS
        return self._now - self._calm_at >= _FIDGET_SECONDS and bool((self.stale & rested).any())

    @property
    def moving(self) -> Array:
        moving: Array = self._now - self._moved_at < _STILL_SECONDS
        return moving

    @property
    def still_since(self) -> float:
        return float(self._moved_at.max())

    def mark_read(self) -> None:
        self._as_read, self._calm_at, self.stale = self._previous, self._now, self.moving


def _change(look: _Look, earlier: _Look) -> Array:
    """The greatest change within each square. A lamp's flicker is none."""
    gain = min(max(look.brightness / earlier.brightness, 1 - _FLICKER), 1 + _FLICKER)
    change = cv2.absdiff(look.blocks, earlier.blocks * np.float32(gain)).reshape(_SIDE, -1)
    greatest: Array = cv2.dilate(change, _A_SQUARE, anchor=(0, 0))[::_BLOCKS, :: 3 * _BLOCKS].ravel()
    return greatest
