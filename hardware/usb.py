"""A USB webcam, or a laptop's own, through OpenCV."""

import os
import struct
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np

from hardware.camera import Frame, Image
from hardware.deadline import release_within, within
from hardware.errors import CameraBusyError, CameraError, CameraStuckError
from hardware.opencv import hush
from hardware.phrases import phrase, sentences

T = TypeVar("T")

DEVICES = Path("/dev")
SYSFS = Path("/sys/class/video4linux")
LINUX = sys.platform == "linux"

CAPTURE_SECONDS = 3.0
OPEN_SECONDS = 15.0
# OpenCV itself waits 10 s for a frozen camera, and only then can it be released.
CLOSE_SECONDS = 9.0
DRIVER_BUFFERS = 4
MAX_GARBLED_FRAMES = 3
FRESH_SECONDS = 0.12
MAX_PLAUSIBLE_AGE = 3600.0
ADAPT_FRAMES = 20
MAX_ADAPT_FRAMES = 90
STEADY_TOLERANCE = 0.03
# One jump may have been a hand.
MAX_JUMPS = 2
CONTROL_DELAY_FRAMES = 5
COLOUR_TOLERANCE = 0.08
SHARPNESS_KEPT = 0.7

# Each automatic control, with Video4Linux's values for on and off.
_AUTOMATIC = {cv2.CAP_PROP_AUTO_EXPOSURE: (3, 1), cv2.CAP_PROP_AUTO_WB: (1, 0), cv2.CAP_PROP_AUTOFOCUS: (1, 0)}
_LARGER_THAN_ANY = 10_000
_VIDIOC_S_CTRL = 0xC008561C
_POWER_LINE_FREQUENCY = 0x00980918
_REPLUG = phrase("Unplug the camera and plug it in again, straight into the computer rather than a hub.")


def first_index() -> int | None:
    """A Pi has a dozen video devices that are not cameras, and each webcam has a second one for metadata."""
    if not LINUX:
        return 0
    found = []
    for node in SYSFS.glob("video*"):
        with suppress(OSError):  # unplugged as we look
            on_usb = (node / "device/subsystem").resolve().name == "usb"
            if on_usb and (node / "index").read_text().strip() == "0":
                found.append(int(node.name.removeprefix("video")))
    return min(found, default=None)


class UsbCamera:
    def __init__(self, index: int, *, width: int, fps: float, mains_hz: int) -> None:
        hush()
        self._width = width
        self._jumps: Counter[int] = Counter()
        # A call that missed its deadline may still be inside the driver.
        self._driver_lock = threading.Lock()
        if LINUX:
            _prepare(DEVICES / f"video{index}", mains_hz)
        try:
            self._device = within(OPEN_SECONDS, lambda: _open(index, width, fps))
        except TimeoutError:
            raise CameraStuckError(
                sentences(phrase("The USB camera does not answer."), _REPLUG, phrase("Failing that, reboot."))
            ) from None

    def capture(self) -> Frame:
        frame = self._call(self._read_fresh)
        height, width = frame.image.shape[:2]
        if width <= self._width:
            return frame
        size = (self._width, round(height * self._width / width))
        return Frame(cv2.resize(frame.image, size, interpolation=cv2.INTER_AREA), frame.time)

    def meter(self) -> Iterator[Frame]:
        controls = self._automate(cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_AUTO_WB)
        # One that takes no orders is waited for all the same, since it adapts by itself.
        adapted = yield from self._adapt(_brightness)
        for control in controls:
            adapted = yield from self._hold(control, adapted, _brightness)

    def focus(self) -> Iterator[Frame]:
        for control in self._automate(cv2.CAP_PROP_AUTOFOCUS):
            adapted = yield from self._adapt(_sharpness)
            yield from self._hold(control, adapted, _sharpness)

    def close(self) -> None:
        def release() -> None:
            with self._driver_lock:
                try:
                    # A webcam remembers its controls for the next program.
                    for control in _AUTOMATIC:
                        self._switch(control, automatic=True)
                finally:
                    self._device.release()

        release_within(CLOSE_SECONDS, release)

    def _call(self, call: Callable[[], T]) -> T:
        def locked() -> T:
            with self._driver_lock:
                return call()

        try:
            return within(CAPTURE_SECONDS, locked)
        except TimeoutError:
            raise CameraError(sentences(phrase("The USB camera has frozen."), _REPLUG)) from None
        except cv2.error as error:
            raise CameraError(sentences(phrase("The USB camera failed."), _REPLUG)) from error

    def _switch(self, control: int, *, automatic: bool) -> bool:
        """Whether the webcam obeyed. Away from Linux the values differ by driver, and most refuse them."""
        on, off = _AUTOMATIC[control]
        return LINUX and self._device.set(control, on if automatic else off)

    def _automate(self, *controls: int) -> list[int]:
        """Those of them that can be held afterwards."""
        obeyed = self._call(lambda: [control for control in controls if self._switch(control, automatic=True)])
        return [control for control in obeyed if self._jumps[control] < MAX_JUMPS]

    def _adapt(self, measure: Callable[[Image], float]) -> Generator[Frame, None, Image]:
        """A webcam does not say when it has finished, so wait until the picture stops changing."""
        recent: deque[float] = deque(maxlen=2 * CONTROL_DELAY_FRAMES)
        for count in range(MAX_ADAPT_FRAMES):
            frame = self.capture()
            yield frame
            recent.append(measure(frame.image))
            if count >= ADAPT_FRAMES and min(recent) >= (1 - STEADY_TOLERANCE) * max(recent):
                break
        return frame.image

    def _hold(
        self, control: int, adapted: Image, measure: Callable[[Image], float]
    ) -> Generator[Frame, None, Image]:
        """Many webcams jump to a stored value instead of holding; those do better left automatic."""
        if not self._call(lambda: self._switch(control, automatic=False)):
            return adapted
        for _ in range(CONTROL_DELAY_FRAMES):
            self._call(self._grab)
        frame = self.capture()
        if _alike(adapted, frame.image):
            del self._jumps[control]
            yield frame
            return frame.image
        self._jumps[control] += 1
        self._automate(control)
        return (yield from self._adapt(measure))

    def _grab(self) -> float:
        """Take the driver's oldest frame without decoding it, and say when it was captured."""
        if not self._device.grab():
            raise CameraError(sentences(phrase("The USB camera was unplugged, or has stopped."), _REPLUG))
        now = time.monotonic()
        stamp = self._device.get(cv2.CAP_PROP_POS_MSEC) / 1000
        # Video4Linux stamps frames on the monotonic clock. Other drivers have clocks of their own.
        return stamp if LINUX and stamp > 0 and 0 <= now - stamp < MAX_PLAUSIBLE_AGE else now

    def _read_fresh(self) -> Frame:
        for attempt in range(DRIVER_BUFFERS + MAX_GARBLED_FRAMES):
            captured = self._grab()
            if attempt < DRIVER_BUFFERS and time.monotonic() - captured > FRESH_SECONDS:
                continue
            with suppress(cv2.error):  # a lost USB packet spoils one frame, not the camera
                decoded, image = self._device.retrieve()
                if decoded:
                    return Frame(image, captured)
        raise CameraError(sentences(phrase("The USB camera sends broken pictures."), _REPLUG))


def _prepare(node: Path, mains_hz: int) -> None:
    """Tell missing from forbidden, which OpenCV cannot, and set the flicker filter, which it lacks."""
    import fcntl

    try:
        handle = os.open(node, os.O_RDWR | os.O_NONBLOCK)
    except PermissionError as error:
        raise CameraError(
            phrase("This user may not use {node}. Run `sudo adduser $USER video`, then log in again.", node=node)
        ) from error
    except OSError as error:
        raise CameraError(
            phrase("There is no camera at {node}. Plug it in, or choose the auto camera.", node=node)
        ) from error
    with suppress(OSError):  # not every webcam has the filter
        fcntl.ioctl(handle, _VIDIOC_S_CTRL, struct.pack("Ii", _POWER_LINE_FREQUENCY, 1 if mains_hz == 50 else 2))
    os.close(handle)


def _open(index: int, width: int, fps: float) -> cv2.VideoCapture:
    device = cv2.VideoCapture(index, cv2.CAP_V4L2 if LINUX else cv2.CAP_ANY)
    if not device.isOpened():
        if LINUX:
            raise CameraBusyError(
                phrase(
                    "Another program is using the USB camera. Close it; if it is the companion's service, "
                    "run `sudo systemctl stop companion`."
                )
            )
        raise CameraError(
            phrase(
                "No camera could be opened. Plug one in, close other programs that use it, "
                "and let this terminal use the camera in the system's privacy settings."
            )
        )
    device.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # raw frames overfill USB 2
    # The largest size shows the whole sensor; a smaller one does only if it has the same shape.
    full_width, full_height = _ask_size(device, _LARGER_THAN_ANY, _LARGER_THAN_ANY)
    if full_width > width:
        got_width, got_height = _ask_size(device, width, round(width * full_height / full_width))
        if got_width < width or not np.isclose(got_height / got_width, full_height / full_width, rtol=0.03):
            _ask_size(device, full_width, full_height)
    device.set(cv2.CAP_PROP_FPS, fps)
    return device


def _ask_size(device: cv2.VideoCapture, width: int, height: int) -> tuple[int, int]:
    device.set(cv2.CAP_PROP_FRAME_WIDTH, width)
    device.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
    return int(device.get(cv2.CAP_PROP_FRAME_WIDTH)), int(device.get(cv2.CAP_PROP_FRAME_HEIGHT))


def _brightness(image: Image) -> float:
    return float(image[::8, ::8].mean())


def _sharpness(image: Image) -> float:
    return float(cv2.meanStdDev(cv2.Laplacian(image[::2, ::2, 1], cv2.CV_16S))[1][0, 0])


def _alike(before: Image, after: Image) -> bool:
    same_colour = np.allclose(cv2.mean(after), cv2.mean(before), rtol=COLOUR_TOLERANCE, atol=2)
    return same_colour and _sharpness(after) >= SHARPNESS_KEPT * _sharpness(before)
