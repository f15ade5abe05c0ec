"""What is moving, what differs from the table as it was last read, and what merely changed in brightness."""

from math import inf

import cv2
import numpy as np

from companion.vision.core.illumination import local_light, logarithm, overall_light
from companion.vision.core.plane import Array, Mask, Plane
from companion.vision.core.thresholds import ARM_RESTS, JOIN, LEAST_STEP, SPECK, STEP_OVER_NOISE
from hardware.camera import Frame, Image

_AROUND = np.ones((JOIN, JOIN), np.uint8)


def any_in(mask: Mask) -> bool:
    return cv2.countNonZero(mask) >= SPECK


def share(mask: Mask, zone: Mask) -> float:
    """How much of the zone the mask covers."""
    return cv2.countNonZero(mask & zone) / max(1, cv2.countNonZero(zone))


def grown(mask: Mask) -> Mask:
    return cv2.dilate(mask, _AROUND)


class Change:
    """Compares each frame with the last, and with a settled view that keeps up with the light."""

    def __init__(self, plane: Plane, first: Frame) -> None:
        self._plane = plane
        self.logs = self._logs(first.image)
        self._settled = self.logs.copy()
        self._noise = 0.0
        self.moving: Mask = np.zeros(self.logs.shape[:2], np.uint8)
        """Since the frame before."""
        self.changed = self.moving
        """Since it was settled."""
        self.shifted = False
        """Whether the camera has moved since the frame before."""
        self._checked_at = -inf
        plane.follow(self.logs, self.changed)

    def see(self, frame: Frame) -> None:
        before, due = self.logs, abs(frame.time - self._checked_at) > 2 * ARM_RESTS
        light, noise = self._compare(frame.image, before)
        self.shifted = (due or self._plane.may_have_shifted(self.moving)) and self._plane.follow(
            self.logs, self.changed
        )
        if self.shifted:
            light, noise = self._compare(frame.image, before)
        self._noise += (min(noise, LEAST_STEP) - self._noise) / 8
        steps = self.logs - self._settled
        self.changed = self._beyond(steps, light)
        bare = ~grown(self.changed | self.moving)
        self._settled += local_light(steps, bare)
        if due:
            # The edge of a sunbeam is too sharp to be followed as light, but it creeps.
            self._checked_at = frame.time
            cv2.copyTo(self.logs, bare, self._settled)

    def settle(self, cells: Mask) -> None:
        """Take these cells as they now are."""
        cv2.copyTo(self.logs, cells, self._settled)
        self.changed = self.changed & ~cells

    def since(self, logs: Array) -> Mask:
        """Where the view differs from an earlier one, other than by the overall light."""
        steps = self.logs - logs
        return self._beyond(steps, overall_light(steps)[0])

    def _compare(self, image: Image, before: Array) -> tuple[Array, float]:
        self.logs = self._logs(image)
        steps = self.logs - before
        light, noise = overall_light(steps)
        self.moving = self._beyond(steps, light)
        return light, noise

    def _logs(self, image: Image) -> Array:
        return logarithm(self._plane.view(image))

    def _beyond(self, steps: Array, light: Array) -> Mask:
        """Black takes less of a change of light than white does, so anything from none to all of it is light."""
        step = max(LEAST_STEP, STEP_OVER_NOISE * self._noise)
        low, high = np.minimum(light, light / 2) - step, np.maximum(light, light / 2) + step
        return ~cv2.inRange(steps, tuple(low.tolist()), tuple(high.tolist()))
