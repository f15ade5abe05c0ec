"""Where the table has changed since it was last read, and whether it has come to rest."""

import math

import cv2
import numpy as np

from companion.vision.ditto.quads import Array
from hardware.camera import Frame, Image

REST = 0.35
# Somebody's hand is always moving at the edge of a real table. Small movements are waited on only this long.
FIDGET_WAIT = 1.5
_FIDGET_SHARE = 0.1

_CELLS_ACROSS = 96
_NOISE, _CHANGE = 4, 0.07
_MIN_CELLS, _MIN_CELLS_BESIDE_A_FIDGET = 3, 25
_AROUND = np.ones((5, 5), np.uint8)


class Stillness:
    """Follows one stream on a coarse grid of cells."""

    def __init__(self, frame: Frame) -> None:
        self.shape = frame.image.shape
        self._now = _cells(frame.image)
        self._resting = self._now.copy()
        self._read: Array | None = None
        self.unread: Image = np.zeros(self._now.shape[:2], np.uint8)
        """Where the table no longer looks as it did when it was read, or was moving then."""
        self._moved_at = np.full(self._now.shape[:2], frame.time)
        self._quiet_at = self._busy_at = self._read_at = frame.time
        self._moving: Image = np.zeros(self._now.shape[:2], np.uint8)

    def is_calm(self, frame: Frame) -> bool:
        """Take in the next frame."""
        t, self._now = frame.time, _cells(frame.image)
        moved = _differs(self._now, self._resting)
        if np.count_nonzero(moved) >= _MIN_CELLS:
            self._moved_at[moved] = t
        self._resting[moved] = self._now[moved]
        moving = self._moved_at > t - REST
        self._moving = cv2.dilate(moving.astype(np.uint8), _AROUND)
        if not moving.any():
            self._quiet_at = t
            return True
        if moving.mean() > _FIDGET_SHARE:
            self._busy_at = t
        return t - self._quiet_at > FIDGET_WAIT and t - self._busy_at > REST

    def take_changes(self, t: float) -> Image | None:
        """A mask of what has changed and come to rest, if it is time to read that."""
        if self._read is None:
            self._read, self._read_at = self._now.copy(), t
            return np.ones_like(self.unread)
        self.unread = _differs(self._now, self._read).astype(np.uint8)
        changed, fidgeting = (self.unread > 0) & (self._moving == 0), self._quiet_at < t
        if not fidgeting and np.count_nonzero(changed) < _MIN_CELLS:
            self.unread[:] = 0
            return None
        if fidgeting and (
            np.count_nonzero(changed) < _MIN_CELLS_BESIDE_A_FIDGET or t < self._read_at + FIDGET_WAIT
        ):
            return None
        self._read, self._read_at = self._now.copy(), t
        changes, self.unread = self.unread, self._moving
        return changes


def _cells(image: Image) -> Array:
    rows = math.ceil(_CELLS_ACROSS * min(2, image.shape[0] / image.shape[1]))
    samples = cv2.resize(image, (4 * _CELLS_ACROSS, 4 * rows), interpolation=cv2.INTER_NEAREST)
    for _ in range(2):
        samples = cv2.resize(samples, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return samples


def _differs(now: Array, before: Array) -> Array:
    blue, green, red = cv2.split(cv2.absdiff(now, before))
    differs: Array = cv2.max(cv2.max(blue, green), red) > _NOISE + _CHANGE * cv2.mean(now)[1]
    return differs
