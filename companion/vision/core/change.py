"""What is moving, what differs from the table as it was last read, and what merely changed in brightness."""

from math import inf, log

import cv2
import numpy as np

from calibration.arrays import Array, Mask
from companion.vision.core.illumination import local_light, logarithm, overall_light
from companion.vision.core.plane import Plane, mask_of
from companion.vision.core.thresholds import (
    DEEPEST_SHADE,
    JOIN,
    LEAST_STEP,
    RELIGHT,
    RENEW,
    SHADOW_HUE,
    SHARP_STEP,
    SPECK,
    STEP_OVER_NOISE,
)
from hardware.camera import Frame, Image

_AROUND = np.ones((JOIN, JOIN), np.uint8)
_GREY_AND_HUES = np.array([(1 / 3, 1 / 3, 1 / 3), (1, -1, 0), (0, -1, 1)], np.float32)
_DEEPEST = -log(DEEPEST_SHADE)
_UNEVEN = 0.2  # of a change of light, by which dark and pale things take it differently


def any_in(mask: Mask) -> bool:
    return cv2.countNonZero(mask) >= SPECK


def share(mask: Mask, zone: Mask) -> float:
    """How much of the zone the mask covers."""
    return cv2.countNonZero(cv2.bitwise_and(mask, zone)) / max(1, cv2.countNonZero(zone))


def grown(mask: Mask) -> Mask:
    return cv2.dilate(mask, _AROUND)


def _could_be_shade(tones: Array, step: float) -> Mask:
    hue = SHADOW_HUE * step
    return cv2.inRange(tones, (-_DEEPEST, -hue, -hue), (_DEEPEST, hue, hue))


def _plain_arms(shade: Mask, beyond: Mask, steps: Array) -> Mask:
    """What could be shade, but reaches in from outside with a sharp edge, as a bare arm on wood does."""
    arms = np.zeros_like(shade)
    if not any_in(shade):
        return arms
    near = _AROUND[:3, :3]
    edges = shade & cv2.dilate(~beyond, near)
    sharp = mask_of(cv2.morphologyEx(steps, cv2.MORPH_GRADIENT, near) > SHARP_STEP)
    labels = cv2.connectedComponents(shade)[1]
    for label in np.unique(np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])):
        cells = mask_of(labels == label)
        if label and share(sharp, cells & edges) > 0.5:
            arms |= cells
    return arms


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
        self._checked_at = self._relit_at = first.time
        self._shifted_at = -inf
        plane.follow(self.logs, self.changed)

    def see(self, frame: Frame) -> None:
        before, plane = self.logs, self._plane
        relight = frame.time - self._relit_at >= RELIGHT
        check = relight and frame.time - self._checked_at >= RENEW
        noise = self._compare(frame.image, before)
        # A camera on an arm goes on ringing after a thump.
        suspect = check or frame.time - self._shifted_at < RENEW or plane.may_have_shifted(self.moving)
        self.shifted = suspect and plane.follow(self.logs, self.changed | self.moving)
        if self.shifted:
            noise, self._shifted_at = self._compare(frame.image, before), frame.time
        self._noise += (min(noise, LEAST_STEP) - self._noise) / 8
        if relight or self.shifted or any_in(self.moving):
            steps = self.logs - self._settled
            self.changed = self._solid(steps, overall_light(steps)[0])
        if relight:
            bare = ~grown(self.changed | self.moving)
            self._relit_at, self._settled = frame.time, self._settled + local_light(steps, bare)
        if check:
            # The edge of a sunbeam is too sharp to be followed as light, but it only creeps.
            self._checked_at = frame.time
            cv2.copyTo(self.logs, bare, self._settled)

    def settle(self, cells: Mask) -> None:
        """Take these cells as they now are."""
        cv2.copyTo(self.logs, cells, self._settled)
        self.changed = self.changed & ~cells

    def since(self, logs: Array) -> Mask:
        """Where the view differs from an earlier one, if only by a shadow."""
        steps = self.logs - logs
        return self._beyond(steps, overall_light(steps)[0])

    def things_since(self, logs: Array) -> Mask:
        """Where the view differs from an earlier one by more than light, even right beside an edge.

        Unlike `changed`, it may leave out a plain thing that has the table's own hue, but not an arm.
        """
        steps = self.logs - logs
        light = overall_light(steps)[0]
        tones = cv2.transform(steps - light, _GREY_AND_HUES)
        step = self._step + _UNEVEN * float(abs(light).max())
        grey = cv2.extractChannel(tones, 0)
        broad = cv2.medianBlur(grey, JOIN)
        smooth = mask_of(cv2.absdiff(grey, broad) < step + _UNEVEN * abs(broad))
        beyond = self._beyond(steps, light)
        shade = beyond & _could_be_shade(tones, step) & smooth
        return (beyond & ~shade) | _plain_arms(shade, beyond, broad)

    def has_gone(self, cells: Mask) -> bool:
        """Whether the change here is a thing that has left, so that only the settled view has its outline."""
        near = _AROUND[:3, :3]
        outline = cv2.morphologyEx(
            cv2.morphologyEx(self.changed & cells, cv2.MORPH_CLOSE, near), cv2.MORPH_GRADIENT, near
        )
        now, before = (
            cv2.mean(cv2.morphologyEx(cv2.cvtColor(logs, cv2.COLOR_BGR2GRAY), cv2.MORPH_GRADIENT, near), outline)[
                0
            ]
            for logs in (self.logs, self._settled)
        )
        # A plain hand on a checked cloth also hides some edges, so most of them must have gone.
        return bool(before > 2 * now)

    def _compare(self, image: Image, before: Array) -> float:
        self.logs = self._logs(image)
        steps = self.logs - before
        light, noise = overall_light(steps)
        self.moving = self._solid(steps, light)
        return noise

    def _logs(self, image: Image) -> Array:
        return logarithm(self._plane.view(image))

    @property
    def _step(self) -> float:
        return max(LEAST_STEP, STEP_OVER_NOISE * self._noise)

    def _beyond(self, steps: Array, light: Array) -> Mask:
        """Black takes less of a change of light than white does, so anything from half to all of it is light."""
        step, channels = self._step, light.tolist()
        low, high = [min(c, c / 2) - step for c in channels], [max(c, c / 2) + step for c in channels]
        return cv2.bitwise_not(cv2.inRange(steps, tuple(low), tuple(high)))

    def _solid(self, steps: Array, light: Array) -> Mask:
        """The steps that a thing has made. A passing shadow is grey and shallow, and makes or hides no edge."""
        beyond = self._beyond(steps, light)
        if not any_in(beyond):
            return beyond
        tones, step = cv2.transform(steps, _GREY_AND_HUES), self._step
        shade = _could_be_shade(tones, step)
        grey = cv2.extractChannel(tones, 0)
        broad = cv2.blur(grey, (JOIN, JOIN))
        # Dark things take less of a shadow than pale ones, so a deep one has faint edges within it.
        smooth = mask_of(cv2.scaleAdd(abs(broad), -_UNEVEN, cv2.absdiff(grey, broad)) < step / 2)
        # The middle of a plain hand is as smooth as a shadow, so keep well clear of any edge.
        return cv2.subtract(beyond, cv2.erode(cv2.bitwise_and(smooth, shade), _AROUND, iterations=3))
