"""Whether something is moving in front of the camera while a set-up picture is about to be taken."""

from collections import deque

import cv2
import numpy as np

from hardware.camera import Frame, Image

MOVING = "Something keeps moving in the picture. Take every hand away, and take it again."

_SIZE = (160, 120)  # pixels: a die is about eight across
_STEP = 10  # of 255, between two frames: well over the noise at this size
_LEAST_SHARE = 0.002  # of the picture: the edge of a finger
_QUIET_SECONDS = 0.5


class Steadiness:
    """One change alone is a lamp or the camera's own metering. Movement shows in frame after frame."""

    def __init__(self) -> None:
        self._last: Image | None = None
        self._changed_at: deque[float] = deque(maxlen=2)
        self.moving = False

    def see(self, frame: Frame) -> None:
        small = cv2.resize(frame.image, _SIZE, interpolation=cv2.INTER_AREA)
        if self._last is not None:
            gain = (np.array(cv2.mean(small)[:3]) + 1) / (np.array(cv2.mean(self._last)[:3]) + 1)
            if (abs(small - self._last * gain).max(axis=2) > _STEP).mean() > _LEAST_SHARE:
                self._changed_at.append(frame.time)
        self._last = small
        self.moving = len(self._changed_at) == 2 and frame.time - self._changed_at[0] < _QUIET_SECONDS
