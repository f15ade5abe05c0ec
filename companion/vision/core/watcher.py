"""What must be read again in this frame."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

import cv2
import numpy as np

from calibration.arrays import Mask, Points, project
from companion.vision.core.change import Change, any_in, grown
from companion.vision.core.plane import Box, Plane, mask_of
from companion.vision.core.thresholds import ARM_RESTS, PART_OF_THE_TABLE, RETRIES, SPECK
from hardware.camera import Frame


@dataclass(frozen=True, eq=False)
class Patch:
    """A change that has come to rest."""

    cells: Mask
    new: Mask
    """The same, without the cells that an arm has merely left as they were."""
    beside_an_arm: bool


class Watcher:
    """Follows one area of one stream. A thing is at rest once it has been still for `rest` seconds."""

    def __init__(self, first: Frame, area: Box, cells_across: int, rest: float = 0.0) -> None:
        self.plane = Plane(area, cells_across)
        self.change = Change(self.plane, first)
        self.now = first.time
        self.nothing: Mask = np.zeros(self.plane.size[::-1], np.uint8)
        self.rested: list[Patch] = []
        """What has come to rest in this frame. Each is given once."""
        self.unread = self.nothing
        """What has changed, and has yet to come to rest."""
        self.arms = self.nothing
        """Changes that reach in from outside, and whatever they touch."""
        self._read_under_arms = self.nothing
        self._border = cv2.rectangle(self.nothing.copy(), (0, 0, *self.plane.size), (255,))
        self._shape, self._rest = first.image.shape, rest
        self._moved_at = np.full(self.nothing.shape, -inf)
        self._parts_at, self._drifted = -inf, False
        self.retry_soon()

    def follows(self, frame: Frame) -> bool:
        """False if the picture's size has changed, or the camera has drifted too far for this view to serve."""
        return not self._drifted and frame.image.shape == self._shape and frame.time >= self.now

    def see(self, frame: Frame) -> None:
        change, before = self.change, self.change.changed
        change.see(frame)
        self.now, self.rested = frame.time, []
        if change.shifted:
            middle = np.array(self._shape[1::-1]) / 2
            self._drifted = bool(abs(project(self.plane.to_picture, middle) - middle).max() > middle.min() / 5)
        if change.changed is before and not any_in(self.unread):
            return
        self._moved_at[change.moving > 0] = frame.time
        differs, self.arms = change.changed | self._read_under_arms, self.nothing
        self.unread = (self.unread | change.moving | (change.changed ^ before)) & differs
        lately, at_border = self.moved_within(max(self._rest, ARM_RESTS)), change.changed & self._border
        moving = self.moved_within(self._rest) if self._rest else change.moving
        for cells in connected(change.changed):
            reaches_in = any_in(cells & at_border) and (_stirs(cells, moving) or not change.has_gone(cells))
            if reaches_in:
                self.arms = self.arms | cells
            if not _stirs(cells, lately if reaches_in else moving):
                self._give(cells, reaches_in)
        # What an arm has just uncovered is read by itself, or it would join all that it passed to the arm.
        for cells in connected(self._read_under_arms & ~grown(change.changed)):
            if not _stirs(cells, moving):
                self._give(cells & ~change.changed, False)
        if frame.time - self._parts_at >= ARM_RESTS and any_in(differs):
            # Somebody is always fidgeting, so what keeps still beside them does not wait for the rest.
            self._parts_at = frame.time
            self._give(~grown(lately), True)
            self.settle(change.changed & ~self.unread & ~self.moved_within(PART_OF_THE_TABLE))

    def settle(self, cells: Mask) -> None:
        """These cells have been read, and hold no arm."""
        self.change.settle(cells)
        self.unread, self._read_under_arms = self.unread & ~cells, self._read_under_arms & ~cells

    def moved_within(self, seconds: float) -> Mask:
        return mask_of(self._moved_at > self.now - seconds - 1e-6)

    def reaches_border(self, cells: Mask) -> bool:
        return any_in(cells & self._border)

    def outline(self, cells: Mask) -> Points:
        """Two opposite corners round these cells, in the picture."""
        left, top, width, height = cv2.boundingRect(cells)
        corners = np.array([(left, top), (left + width, top + height)]) - 0.5
        return project(self.plane.to_picture @ self.plane.from_view, corners)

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

    def _give(self, cells: Mask, beside_an_arm: bool) -> None:
        unread: Mask = cells & self.unread
        changed = self.change.changed
        if beside_an_arm:
            self.unread = self.unread & ~cells
            # The edges of a resting arm never quite stop flickering.
            unread = cv2.morphologyEx(unread, cv2.MORPH_OPEN, np.ones((SPECK, SPECK), np.uint8))
            self._read_under_arms = (self._read_under_arms & ~cells) | (self._read_under_arms | unread) & changed
        else:
            unread |= cells & changed & ~self._read_under_arms
            self.settle(cells)
        if any_in(unread):
            self.rested.append(Patch(unread, unread & changed, beside_an_arm))


def connected(changed: Mask) -> Iterator[Mask]:
    """The cells round each group of changes."""
    if not any_in(changed):
        return
    for contour in cv2.findContours(grown(changed), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        yield cv2.drawContours(np.zeros_like(changed), [contour], 0, (255,), cv2.FILLED)


def _stirs(cells: Mask, moving: Mask) -> bool:
    """A large thing is allowed a little flicker."""
    return cv2.countNonZero(cv2.bitwise_and(cells, moving)) >= SPECK + cv2.countNonZero(cells) // 500
