"""The watcher's changes, square by square."""

from dataclasses import replace

import cv2
import numpy as np

from calibration.arrays import Array, Flags, Mask, project
from calibration.dittle import CORNERS, SIZE, Placement
from companion.vision.core.change import any_in, share
from companion.vision.core.plane import box_round, mask_of
from companion.vision.core.thresholds import ARM_RESTS, SPECK
from companion.vision.core.watcher import Watcher
from companion.vision.dittle import thresholds
from companion.vision.dittle.sighting import UNKNOWN, BoardSighting
from hardware.camera import Frame

_CELLS_ACROSS = 64
_OFF_THE_BOARD = SIZE * SIZE


class SquareWatcher:
    def __init__(self, first: Frame, placement: Placement) -> None:
        corners = np.array(placement.corners)
        area = box_round(corners, placement.square_pixels, first.image)
        self.watcher = Watcher(first, area, _CELLS_ACROSS, thresholds.REST)
        self._placement = self.placement = placement
        plane = self.watcher.plane
        to_board = cv2.getPerspectiveTransform(corners.astype(np.float32), CORNERS.astype(np.float32))
        places = np.floor(project(to_board @ plane.from_view, np.indices(plane.size).T)).astype(int)
        inside = np.asarray(((places >= 0) & (places < SIZE)).all(axis=-1))
        self._squares = np.where(inside, places @ (1, SIZE), _OFF_THE_BOARD)
        self._board = mask_of(inside)
        self.stale: Array = np.zeros(SIZE * SIZE, bool)
        """The squares whose last reading no longer holds."""
        self._stale_since = first.time
        self._covered = self._most_covered = 0.0

    def see(self, frame: Frame) -> None:
        self.watcher.see(frame)
        if self.watcher.change.shifted:
            before, motion = self._placement, self.watcher.plane.to_picture
            self.placement = replace(before, floor=motion @ before.floor, nadir=project(motion, before.nadir))
        if not self.stale.any():
            self._stale_since, self._most_covered = frame.time, 0.0
        self._covered = share(self.watcher.arms & self.watcher.change.changed, self._board)
        self._most_covered = max(self._most_covered, self._covered)
        # Whatever a hand has passed over is read again, since a die turned in place changes very little.
        for cells in (self.watcher.change.moving, *(patch.cells for patch in self.watcher.rested)):
            if any_in(cells):
                self.stale = self.stale | self._touched(cells)

    @property
    def calm(self) -> bool:
        return share(self.watcher.moved_within(thresholds.REST), self._board) < thresholds.CALM

    @property
    def has_an_arm(self) -> bool:
        """Dice that were moved near the picture's edge can pass for one, but they cover less than the hand did."""
        return self._covered > max(thresholds.ARM, 0.8 * self._most_covered)

    @property
    def worth_reading(self) -> bool:
        """The board is calm with no hand pausing on it, or a part of it has rested while an arm fidgets."""
        if not self.stale.any():
            return False
        watcher = self.watcher
        rest = ARM_RESTS if self.has_an_arm else thresholds.REST
        moving = watcher.moved_within(rest)
        if not (self.stale & ~self._touched(moving)).any():
            return False
        return (
            share(moving, self._board) < thresholds.CALM
            or watcher.now - self._stale_since >= thresholds.LONGEST_WAIT
        )

    def mark_read(self, seen: BoardSighting) -> None:
        self._most_covered = self._covered
        self.stale, self._stale_since = self._touched(self.watcher.moved_within(thresholds.REST)), self.watcher.now
        sure = np.append((np.array(seen.cells) != UNKNOWN) & ~self.stale, False)
        self.watcher.settle(mask_of(sure[self._squares]))

    def _touched(self, cells: Mask) -> Flags:
        return np.asarray(np.bincount(self._squares[cells > 0], minlength=SIZE * SIZE + 1)[:-1] >= 2 * SPECK)
