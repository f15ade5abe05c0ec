"""What must be read again in this frame."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

import cv2
import numpy as np

from companion.vision.core.change import Change, any_in, grown
from companion.vision.core.plane import Array, Box, Mask, Plane, project
from companion.vision.core.thresholds import ARM_RESTS, PART_OF_THE_TABLE, RETRIES, SPECK
from hardware.camera import Frame


@dataclass(frozen=True, eq=False)
class Patch:
    """A change that has come to rest."""

    cells: Mask
    beside_an_arm: bool


class Watcher:
    """Follows one area of one stream. A thing is at rest once it has been still for `rest` seconds."""

    def __init__(self, first: Frame, area: Box, cells_across: int, rest: float = 0.0) -> None:
        self.plane = Plane(area, cells_across)
        self.change = Change(self.plane, first)
        self.rested: list[Patch] = []
        """What has come to rest in this frame. Each is given once."""
        self.arms: Mask = self.change.moving
        """Changes that reach in from outside, and whatever they touch."""
        self.now = first.time
        self._shape, self._rest = first.image.shape, rest
        self._unread = self.arms
        self._moved_at = np.full(self.arms.shape, -inf)
        self._parts_at = -inf
        self.retry_soon()

    def follows(self, frame: Frame) -> bool:
        """False if the picture's size has changed, or the camera has drifted too far for this view to serve."""
        middle = np.array(self._shape[1::-1]) / 2
        near = abs(project(self.plane.to_picture, middle) - middle).max() < middle.min() / 5
        return bool(near) and frame.image.shape == self._shape and frame.time >= self.now

    def see(self, frame: Frame) -> None:
        change, before = self.change, self.change.changed
        change.see(frame)
        self.now, self.rested, self.arms = frame.time, [], np.zeros_like(before)
        if not any_in(change.changed):
            return
        stirred = change.moving | (change.changed & ~before)
        self._moved_at[change.moving > 0] = frame.time
        self._unread = (self._unread | stirred) & change.changed
        moving, lately = self.moved_within(self._rest), self.moved_within(ARM_RESTS)
        for cells, reaches_in in self._things():
            if reaches_in:
                self.arms = self.arms | cells
            if not _stirs(cells, lately if reaches_in else moving):
                self._give(cells, reaches_in)
                if not reaches_in:
                    change.settle(cells)
        if frame.time - self._parts_at >= ARM_RESTS:
            self._give_parts(lately)

    def moved_within(self, seconds: float) -> Mask:
        return cv2.compare(self._moved_at, (self.now - seconds - 1e-6,), cv2.CMP_GT)

    def outline(self, cells: Mask) -> Array:
        """Two opposite corners round these cells, on the table."""
        left, top, width, height = cv2.boundingRect(cells)
        return project(self.plane.from_view, np.array([(left, top), (left + width, top + height)]) - 0.5)

    def retry_soon(self) -> None:
        self._wait = RETRIES[0]
        self._retry_at = self.now + self._wait

    def take_retry(self) -> float:
        """The wait that has just ended, or 0. One noisy frame must not leave a quiet table in doubt for good."""
        if self.now < self._retry_at:
            return 0.0
        wait, self._wait = self._wait, min(2 * self._wait, RETRIES[1])
        self._retry_at = self.now + self._wait
        return wait

    def _things(self) -> Iterator[tuple[Mask, bool]]:
        """Each connected change, and whether it touches the border, as an arm does."""
        changed = self.change.changed
        rows, columns = changed.shape
        for contour in cv2.findContours(grown(changed), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            left, top, width, height = cv2.boundingRect(contour)
            cells = cv2.drawContours(np.zeros_like(changed), [contour], 0, (255,), cv2.FILLED)
            yield cells, min(left, top) == 0 or left + width == columns or top + height == rows

    def _give(self, cells: Mask, beside_an_arm: bool) -> None:
        unread, self._unread = cells & self._unread, self._unread & ~cells
        if beside_an_arm:
            # The edges of a resting arm never quite stop flickering.
            unread = cv2.morphologyEx(unread, cv2.MORPH_OPEN, np.ones((SPECK, SPECK), np.uint8))
        if any_in(unread):
            self.rested.append(Patch(unread, beside_an_arm))

    def _give_parts(self, lately: Mask) -> None:
        """Somebody is always fidgeting, so what keeps still beside them does not wait for the rest."""
        self._parts_at = self.now
        self._give(~grown(lately), True)
        self.change.settle(self.change.changed & ~self._unread & ~self.moved_within(PART_OF_THE_TABLE))


def _stirs(cells: Mask, moving: Mask) -> bool:
    """A large thing is allowed a little flicker."""
    return cv2.countNonZero(cells & moving) >= SPECK + cv2.countNonZero(cells) // 500
