"""Whether something is moving in front of the camera while a set-up picture is about to be taken."""

from collections import deque

from companion.phrases import phrase
from companion.vision.core.change import Change
from companion.vision.core.plane import Plane, whole
from hardware.camera import Frame

MOVING = phrase("Something keeps moving in the picture. Take every hand away, and take it again.")

_CELLS_ACROSS = 160  # a die is about eight
_LEAST_SHARE = 0.002  # of the picture: the edge of a finger
_QUIET_SECONDS = 0.5


class Steadiness:
    """One change alone is a lamp or the camera's own metering. Movement shows in frame after frame."""

    def __init__(self) -> None:
        self._change: Change | None = None
        self._shape: tuple[int, ...] = ()
        self._changed_at: deque[float] = deque(maxlen=2)
        self.moving = False

    def see(self, frame: Frame) -> None:
        if self._change is None or frame.image.shape != self._shape:
            self._change, self._shape = Change(Plane(whole(frame.image), _CELLS_ACROSS), frame), frame.image.shape
        self._change.see(frame)
        if (self._change.moving > 0).mean() > _LEAST_SHARE:
            self._changed_at.append(frame.time)
        self.moving = len(self._changed_at) == 2 and frame.time - self._changed_at[0] < _QUIET_SECONDS
