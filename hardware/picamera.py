"""A Raspberry Pi camera module, through picamera2."""

import importlib
import math
import os
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from hardware.camera import Frame
from hardware.deadline import release_within, within
from hardware.errors import CameraBusyError, CameraError, CameraStuckError

T = TypeVar("T")
Metadata = Mapping[str, Any]

CAPTURE_SECONDS = 2.0
FOCUS_SECONDS = 4.0
OPEN_SECONDS = 10.0
CLOSE_SECONDS = 4.0
BUFFERS = 4
CONTROL_DELAY_FRAMES = BUFFERS + 4
STEADY_FRAMES = 4
MAX_SETTLE_FRAMES = 40
TOLERANCE = 0.03
FULL_VIEW_SHARE = 0.97

# libcamera's enumerations, by value, so that only picamera2 has to be imported.
_FLICKER_MANUAL = 1
_FOCUS_MANUAL = 0
_AUTOMATIC = {"ExposureTime": 0, "AnalogueGain": 0.0, "ColourGains": (0.0, 0.0)}
_RESEAT = "Shut down, seat its ribbon cable at both ends, and start again."


def is_attached() -> bool:
    """False where picamera2 is absent, as on a laptop. One that is present but broken raises."""
    driver = _import_driver()
    return driver is not None and _opening(lambda: _find_module(driver)) is not None


class PiCamera:
    def __init__(self, *, width: int, fps: float, mains_hz: int) -> None:
        driver = _import_driver()
        if driver is None:
            raise CameraError("A Pi camera needs picamera2. Run `sudo apt install python3-picamera2`.")
        self._flicker_period = round(1e6 / (2 * mains_hz))
        self._device = _opening(lambda: _acquire(driver))
        try:
            _opening(lambda: self._start(width, fps))
        except CameraError:
            self.close()
            raise

    def capture(self) -> Frame:
        with self._request() as request:
            return Frame(request.make_array("main"), _monotonic(request.get_metadata()["SensorTimestamp"]))

    def settle(self) -> None:
        self._set(_AUTOMATIC)
        metadata = self._wait_until_steady()
        gains = self._device.camera_controls["AnalogueGain"][:2]
        exposure, gain = flicker_free(metadata, self._flicker_period, gains)
        held = {"ExposureTime": exposure, "AnalogueGain": gain}
        if "ColourGains" in metadata:
            held["ColourGains"] = metadata["ColourGains"]
        self._set(held | self._focus())
        self._wait_until_applied(exposure, gain)

    def close(self) -> None:
        def release() -> None:
            # A capture that timed out stays queued, and would block the stop for ever.
            self._device.cancel_all_and_flush()
            self._device.close()

        release_within(CLOSE_SECONDS, release)

    def _start(self, width: int, fps: float) -> None:
        mode = full_view_mode(self._device.sensor_modes, width, fps)
        # Any other shape than the sensor's would be cropped again.
        height = 2 * round(width * mode["size"][1] / mode["size"][0] / 2)
        duration = round(1e6 / min(fps, mode["fps"]))
        controls = {
            "FrameDurationLimits": (duration, duration),
            "AeFlickerMode": _FLICKER_MANUAL,
            "AeFlickerPeriod": self._flicker_period,
        }
        configuration = self._device.create_video_configuration(
            main={"size": (width, height), "format": "RGB888"},  # in memory: blue, green, red
            sensor={"output_size": mode["size"], "bit_depth": mode["bit_depth"]},
            buffer_count=BUFFERS,
            controls=self._supported(controls),
        )
        self._device.configure(configuration)
        self._device.start()

    def _supported(self, controls: Metadata) -> dict[str, Any]:
        advertised = self._device.camera_controls
        return {name: value for name, value in controls.items() if name in advertised}

    def _set(self, controls: Metadata) -> None:
        self._device.set_controls(self._supported(controls))

    @contextmanager
    def _request(self) -> Iterator[Any]:
        try:
            request = self._device.capture_request(wait=CAPTURE_SECONDS)
            try:
                yield request
            finally:
                request.release()
        except TimeoutError:
            self._device.cancel_all_and_flush()
            raise CameraError(f"The camera has stopped sending pictures. {_RESEAT}") from None
        except (RuntimeError, OSError) as error:
            raise CameraError(f"The camera failed ({error}). {_RESEAT}") from error

    def _metadata(self) -> Metadata:
        with self._request() as request:
            return dict(request.get_metadata())

    def _wait_until_steady(self) -> Metadata:
        """A room that never steadies, say with a television on, is taken as it last was."""
        recent: deque[tuple[float, ...]] = deque(maxlen=STEADY_FRAMES)
        for count in range(MAX_SETTLE_FRAMES):
            metadata = self._metadata()
            recent.append((metadata["ExposureTime"] * metadata["AnalogueGain"], *metadata.get("ColourGains", ())))
            if count >= CONTROL_DELAY_FRAMES + STEADY_FRAMES and all(_close(r, recent[-1]) for r in recent):
                break
        return metadata

    def _wait_until_applied(self, exposure: int, gain: float) -> None:
        for count in range(2 * CONTROL_DELAY_FRAMES):
            metadata = self._metadata()
            shown = (metadata["ExposureTime"], metadata["AnalogueGain"])
            # The automatic values may happen to match before the held ones arrive.
            if count >= CONTROL_DELAY_FRAMES and _close(shown, (exposure, gain)):
                return

    def _focus(self) -> dict[str, Any]:
        """The controls that hold the lens where it is sharpest; none for a fixed lens."""
        if "AfMode" not in self._device.camera_controls:
            return {}
        try:
            self._device.autofocus_cycle(wait=FOCUS_SECONDS)
        except TimeoutError:
            # A bare table gives the lens nothing to find. If the camera has died, the next line says so.
            self._device.cancel_all_and_flush()
        position = self._metadata().get("LensPosition")
        return {"AfMode": _FOCUS_MANUAL} | ({} if position is None else {"LensPosition": position})


def full_view_mode(modes: Sequence[Metadata], width: int, fps: float) -> Metadata:
    """The cheapest sensor mode that sees everything. Left alone, picamera2 picks a cropped one."""

    def view(mode: Metadata) -> int:
        return int(mode["crop_limits"][2] * mode["crop_limits"][3])

    raw = [mode for mode in modes if "crop_limits" in mode]
    whole = [mode for mode in raw if view(mode) >= FULL_VIEW_SHARE * max(map(view, raw))]
    return min(whole, key=lambda m: (m["size"][0] < width, m["fps"] < fps, m["size"][0], abs(m["bit_depth"] - 10)))


def flicker_free(metadata: Metadata, period: int, gains: Sequence[float]) -> tuple[int, float]:
    """An exposure (µs) and gain as bright as the metadata's, lasting whole flickers of the lamps if it can."""
    lowest, highest = gains
    light = metadata["ExposureTime"] * metadata["AnalogueGain"] * metadata.get("DigitalGain", 1.0)
    exposure = period * max(1, math.floor(metadata["ExposureTime"] / period + TOLERANCE))
    if light / exposure < lowest * (1 - TOLERANCE):
        exposure = metadata["ExposureTime"]
    return exposure, min(max(light / exposure, lowest), highest)


def _close(these: Sequence[float], those: Sequence[float]) -> bool:
    return all(math.isclose(a, b, rel_tol=TOLERANCE) for a, b in zip(these, those, strict=False))


def _monotonic(sensor_ns: int) -> float:
    """The sensor's clock also counts time spent suspended; the monotonic clock does not."""
    age = time.clock_gettime(time.CLOCK_BOOTTIME) - sensor_ns / 1e9
    return time.monotonic() - max(age, 0.0)


def _import_driver() -> Any:
    os.environ.setdefault("LIBCAMERA_LOG_LEVELS", "*:ERROR")
    try:
        return importlib.import_module("picamera2").Picamera2
    except Exception as error:  # a numpy of the wrong version raises ValueError
        if isinstance(error, ModuleNotFoundError) and error.name == "picamera2":
            return None
        raise CameraError(
            f"picamera2 is installed but does not load ({type(error).__name__}: {error}). Remove any numpy or "
            "OpenCV that came from pip and run the installer again, or choose the usb camera in the settings."
        ) from error


def _find_module(driver: Any) -> int | None:
    """libcamera lists webcams too, but offers few of their controls."""
    return next((n for n, info in enumerate(driver.global_camera_info()) if "/usb" not in info["Id"]), None)


def _acquire(driver: Any) -> Any:
    number = _find_module(driver)
    if number is None:
        raise CameraError(f"No Pi camera was found. {_RESEAT}")
    # Made in two steps to get at a pipe that a refused Picamera2 leaks. Retrying would use up every file handle.
    device = driver.__new__(driver)
    try:
        device.__init__(number)
    except RuntimeError as error:
        if hasattr(device, "notifyme_w") and not getattr(device, "is_open", True):
            os.close(device.notifyme_w)
        raise CameraBusyError(
            "Another program is using the camera. Close it; if it is the companion's service, "
            "run `sudo systemctl stop companion`."
        ) from error
    return device


def _opening(step: Callable[[], T]) -> T:
    try:
        return within(OPEN_SECONDS, step)
    except TimeoutError:
        raise CameraStuckError(f"The camera's driver does not answer, and needs a reboot. {_RESEAT}") from None
    except PermissionError as error:
        raise CameraError(
            "This user may not use the camera. Run `sudo adduser $USER video`, then log in again."
        ) from error
    except (RuntimeError, OSError, IndexError, ValueError) as error:
        raise CameraError(f"The camera would not start ({error}). {_RESEAT}") from error
