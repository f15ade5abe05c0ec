"""Keeps a camera delivering frames: opens it, reopens it after a fault, and rests it when nobody looks."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress

from companion.vision.light import brightness
from hardware.camera import Camera, Frame
from hardware.errors import CameraError, CameraStuckError

_PAUSE_SECONDS = 2.0
_DRIFT_FACTOR = 1.6
_DRIFT_SECONDS = 3.0

_log = logging.getLogger("companion")


class CameraFeed:
    """`step` blocks on the camera, so it runs on a thread of its own and hands on what it gets."""

    def __init__(self, open_camera: Callable[[], Camera], deliver: Callable[[Frame | CameraError], None]) -> None:
        self.resting = False
        self.may_settle = True
        """False while a second without frames could cost somebody a turn."""
        self._open_camera = open_camera
        self._deliver = deliver
        self._camera: Camera | None = None
        self._settled_brightness: float | None = None
        self._last_in_range = 0.0
        self._roused = threading.Event()
        self._stopping = False

    def step(self) -> CameraError | None:
        """Deliver one frame, or deliver and return one fault."""
        try:
            self._camera = self._camera or self._open_camera()
            frame = self._camera.capture()
            self._deliver(frame)
            self._follow_the_light(self._camera, frame)
        except CameraError as error:
            return self._fail(error)
        except Exception as error:
            _log.exception("The camera failed")
            return self._fail(CameraError(f"The camera failed ({error}). Check its cable."))
        return None

    def run(self) -> None:
        while not self._stopping:
            self._roused.clear()
            if (self.step() or self.resting) and not self._stopping:
                self._roused.wait(_PAUSE_SECONDS)
        self._close()

    def rest(self, resting: bool) -> None:
        was_resting, self.resting = self.resting, resting
        if was_resting and not resting:
            self._roused.set()

    def stop(self) -> None:
        self._stopping = True
        self._roused.set()

    def _follow_the_light(self, camera: Camera, frame: Frame) -> None:
        """Exposure is locked, so dusk or a lamp needs it set afresh. A passing arm does not last long enough."""
        level = brightness(frame.image) + 1
        self._settled_brightness = self._settled_brightness or level
        if 1 / _DRIFT_FACTOR < level / self._settled_brightness < _DRIFT_FACTOR:
            self._last_in_range = frame.time
        elif self.may_settle and frame.time - self._last_in_range > _DRIFT_SECONDS:
            camera.settle()
            self._settled_brightness = None

    def _fail(self, error: CameraError) -> CameraError:
        self._deliver(error)
        self._close()
        return error

    def _close(self) -> None:
        camera, self._camera, self._settled_brightness = self._camera, None, None
        if camera is None:
            return
        with suppress(Exception):
            try:
                camera.close()
            except CameraStuckError as error:
                self._deliver(error)
                self.stop()
