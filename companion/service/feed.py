"""Keeps a camera delivering frames: opens it, adjusts it, reopens it after a fault, and rests it when idle."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from companion.phrases import phrase
from hardware.camera import AdjustableCamera, Camera, Frame, Image
from hardware.errors import CameraError, CameraStuckError

_PAUSE_SECONDS = 2.0

_log = logging.getLogger("companion")


@dataclass(eq=False)
class Adjustment:
    """An order to the camera, and then what came of it."""

    meter: bool
    focus: bool
    metered: Image | None = None
    """The last picture of the metering, before the light has had time to change again."""
    ended_at: float | None = None
    """The capture time of its last frame."""


class CameraFeed:
    """`step` blocks on the camera, so it runs on a thread of its own and hands on what it gets."""

    def __init__(self, open_camera: Callable[[], Camera], deliver: Callable[[Frame | CameraError], None]) -> None:
        self.resting = False
        self.adjustable = False
        self.adjustment: Adjustment | None = None
        """Set to have it carried out. Frames go on coming while the camera meters, but not while it focuses."""
        self._open_camera = open_camera
        self._deliver = deliver
        self._camera: Camera | None = None
        self._frames: Iterator[Frame | None] | None = None
        self._woken = threading.Event()
        self._stopping = False

    def step(self) -> CameraError | None:
        """Take one frame, or deliver and return one fault."""
        try:
            if self._frames is None:
                self._camera = self._open_camera()
                self.adjustable = isinstance(self._camera, AdjustableCamera)
                self._frames = self._film(self._camera)
            if frame := next(self._frames):
                self._deliver(frame)
        except CameraError as error:
            return self._fail(error)
        except Exception as error:
            _log.exception("The camera failed")
            return self._fail(CameraError(phrase("The camera failed ({reason}). Check its cable.", reason=error)))
        return None

    def run(self) -> None:
        while not self._stopping:
            self._woken.clear()
            if (self.step() or self.resting) and not self._stopping:
                self._woken.wait(_PAUSE_SECONDS)
        self._close()

    def rest(self, resting: bool) -> None:
        was_resting, self.resting = self.resting, resting
        if was_resting and not resting:
            self._woken.set()

    def stop(self) -> None:
        self._stopping = True
        self._woken.set()

    def _film(self, camera: Camera) -> Iterator[Frame | None]:
        """None stands for a frame that is not fit to judge."""
        while True:
            frame = camera.capture()
            yield frame
            order = self.adjustment
            if order is None or order.ended_at is not None or not isinstance(camera, AdjustableCamera):
                continue
            for frame in camera.meter() if order.meter else ():
                order.metered = frame.image
                yield frame
            for frame in camera.focus() if order.focus else ():  # noqa: B007
                yield None
            order.ended_at = frame.time

    def _fail(self, error: CameraError) -> CameraError:
        self._deliver(error)
        self._close()
        return error

    def _close(self) -> None:
        camera, self._camera, self._frames = self._camera, None, None
        if camera is None:
            return
        with suppress(Exception):
            try:
                camera.close()
            except CameraStuckError as error:
                self._deliver(error)
                self.stop()
