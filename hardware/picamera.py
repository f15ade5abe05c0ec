"""A Raspberry Pi camera module, through picamera2."""

import errno
import importlib
import math
import os
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from hardware.camera import Frame
from hardware.deadline import release_within, within
from hardware.errors import CameraBusyError, CameraError, CameraStuckError
from hardware.phrases import phrase, sentences

T = TypeVar("T")
Metadata = Mapping[str, Any]

CAPTURE_SECONDS = 2.0
OPEN_SECONDS = 10.0
CLOSE_SECONDS = 4.0
BUFFERS = 4
CONTROL_DELAY_FRAMES = BUFFERS + 4
STEADY_FRAMES = 4
MAX_METERING_FRAMES = 90
# A scan that finds nothing takes 109 frames. Cut short, it says nothing of whether it would have.
MAX_SCAN_FRAMES = 150
# In dioptres, which are 1/metres. The mount is about 50 cm up, and no game fits the picture from nearer than 17.
USUAL_FOCUS = 2.0
NEAREST_FOCUS = 6.0
# The next card may be whiter than anything that was metered.
HEADROOM_STOPS = 0.5
TOLERANCE = 0.03
FULL_VIEW_SHARE = 0.97

# libcamera's enumerations, by value, so that only picamera2 has to be imported.
_FLICKER_MANUAL = 1
_KEEP_HIGHLIGHTS = 1
_FOCUS_MANUAL, _FOCUS_AUTO = 0, 1
_START_SCAN = 0
_SCANNING, _FOCUSED = 1, 2
_AUTOMATIC = {"ExposureTime": 0, "AnalogueGain": 0.0, "ColourGains": (0.0, 0.0)}
_RESEAT = phrase("Shut down, seat the camera's ribbon cable at both ends, and start again.")


def is_attached() -> bool:
    """False where picamera2 is absent, as on a laptop. One that is present but broken raises."""
    driver = _import_driver()
    return driver is not None and _opening(lambda: _find_module(driver)) is not None


class PiCamera:
    def __init__(self, *, width: int, fps: float, mains_hz: int) -> None:
        driver = _import_driver()
        if driver is None:
            raise CameraError(phrase("A Pi camera needs picamera2. Run `sudo apt install python3-picamera2`."))
        self._flicker_period = round(1e6 / (2 * mains_hz))
        self._lens_position = USUAL_FOCUS
        self._device = _opening(lambda: _acquire(driver))
        try:
            _opening(lambda: self._start(width, fps))
        except CameraError:
            self.close()
            raise

    def capture(self) -> Frame:
        return self._capture()[0]

    def meter(self) -> Iterator[Frame]:
        self._set(_AUTOMATIC)
        recent: deque[tuple[float, ...]] = deque(maxlen=STEADY_FRAMES)
        # A room that never steadies, say with a television on, is taken as it last was.
        for count in range(MAX_METERING_FRAMES):
            frame, metadata = self._capture()
            yield frame
            recent.append((metadata["ExposureTime"] * metadata["AnalogueGain"], *metadata.get("ColourGains", ())))
            if count >= CONTROL_DELAY_FRAMES + STEADY_FRAMES and all(_close(r, recent[-1]) for r in recent):
                break
        gains = self._device.camera_controls["AnalogueGain"][:2]
        exposure, gain = flicker_free(metadata, self._flicker_period, gains)
        colour = {"ColourGains": metadata["ColourGains"]} if "ColourGains" in metadata else {}
        yield from self._hold({"ExposureTime": exposure, "AnalogueGain": gain}, colour)

    def focus(self) -> Iterator[Frame]:
        if "AfMode" not in self._device.camera_controls:
            return
        self._set({"AfMode": _FOCUS_AUTO, "AfTrigger": _START_SCAN})
        for count in range(MAX_SCAN_FRAMES):
            frame, metadata = self._capture()
            yield frame
            if count >= CONTROL_DELAY_FRAMES + STEADY_FRAMES and metadata.get("AfState") != _SCANNING:
                break
        if metadata.get("AfState") == _FOCUSED and metadata["LensPosition"] <= NEAREST_FOCUS:
            self._lens_position = metadata["LensPosition"]
            self._set({"AfMode": _FOCUS_MANUAL, "LensPosition": self._lens_position})
        else:
            # Over a plain table the scan gives up at about 10 cm, so go back to where the lens was.
            yield from self._hold({"LensPosition": self._lens_position}, {"AfMode": _FOCUS_MANUAL})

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
            # Otherwise a dark table is lifted until the white cards on it burn out.
            "AeConstraintMode": _KEEP_HIGHLIGHTS,
            "ExposureValue": -HEADROOM_STOPS,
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

    def _hold(self, values: Metadata, also: Metadata) -> Iterator[Frame]:
        """Set both, and wait until frames report `values`."""
        self._set({**also, **values})
        for count in range(3 * CONTROL_DELAY_FRAMES):
            frame, metadata = self._capture()
            yield frame
            shown = [metadata.get(name, value) for name, value in values.items()]
            # The automatic values may happen to match before the held ones arrive.
            if count >= CONTROL_DELAY_FRAMES and _close(shown, list(values.values())):
                return

    def _capture(self) -> tuple[Frame, Metadata]:
        try:
            request = self._device.capture_request(wait=CAPTURE_SECONDS)
            try:
                metadata = dict(request.get_metadata())
                return Frame(request.make_array("main"), _monotonic(metadata["SensorTimestamp"])), metadata
            finally:
                request.release()
        except TimeoutError:
            self._device.cancel_all_and_flush()
            raise CameraError(sentences(phrase("The camera has stopped sending pictures."), _RESEAT)) from None
        except (RuntimeError, OSError) as error:
            raise CameraError(sentences(phrase("The camera failed ({reason}).", reason=error), _RESEAT)) from error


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
            phrase(
                "picamera2 is installed but does not load ({reason}). Remove any numpy or OpenCV that came "
                "from pip and run the installer again, or choose the usb camera in the settings.",
                reason=f"{type(error).__name__}: {error}",
            )
        ) from error


def _find_module(driver: Any) -> int | None:
    """libcamera lists webcams too, but offers few of their controls."""
    return next((n for n, info in enumerate(driver.global_camera_info()) if "/usb" not in info["Id"]), None)


def _acquire(driver: Any) -> Any:
    number = _find_module(driver)
    if number is None:
        raise CameraError(sentences(phrase("No Pi camera was found."), _RESEAT))
    # Made in two steps to get at a pipe that a refused Picamera2 leaks. Retrying would use up every file handle.
    device = driver.__new__(driver)
    try:
        device.__init__(number)
    except Exception:
        taken = getattr(device, "is_open", False)
        if taken:
            # Kept, the camera would make every retry look like another program's doing.
            release_within(CLOSE_SECONDS, device.close)
        if hasattr(device, "notifyme_w") and (not taken or device.is_open):
            os.close(device.notifyme_w)
        raise
    return device


def _opening(step: Callable[[], T]) -> T:
    try:
        return within(OPEN_SECONDS, step)
    except TimeoutError:
        raise CameraStuckError(
            sentences(phrase("The camera's driver does not answer, and needs a reboot."), _RESEAT)
        ) from None
    except (RuntimeError, OSError, LookupError, ValueError) as error:
        raise _explained(error) from error


def _explained(error: BaseException) -> CameraError:
    """picamera2 wraps every failure in the same words, and libcamera gives the system's error only as text."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    said = str(error)
    if os.strerror(errno.EBUSY) in said:
        return CameraBusyError(
            phrase(
                "Another program is using the camera. Close it; if it is the companion's service, "
                "run `sudo systemctl stop companion`."
            )
        )
    if isinstance(error, PermissionError) or os.strerror(errno.EACCES) in said:
        cure = phrase("Run `sudo adduser $USER video`, then log in again.")
        return CameraError(sentences(phrase("This user may not use the camera ({reason}).", reason=said), cure))
    fault = phrase("The camera would not start ({reason}).", reason=f"{type(error).__name__}: {said}")
    last_resort = phrase("If that fails, run `sudo apt update && sudo apt full-upgrade`.")
    return CameraError(sentences(fault, _RESEAT, last_resort))
