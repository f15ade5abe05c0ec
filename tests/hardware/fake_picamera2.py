"""Stands in for picamera2, traps included. test_fake_picamera2.py checks it against the real source."""

import os
import sys
import threading
import time
import types
from collections.abc import Callable
from dataclasses import dataclass, field

import cv2
import numpy as np

from tests.hardware import fake_optics
from tests.hardware.fake_optics import Room


def _mode(size, fps, crop, bit_depth=10):
    return {"size": size, "fps": fps, "crop_limits": crop, "bit_depth": bit_depth}


SENSORS = {
    "imx219": [
        _mode((640, 480), 103.3, (1000, 752, 1280, 960)),
        _mode((1640, 1232), 83.7, (0, 0, 3280, 2464), bit_depth=8),
        _mode((1640, 1232), 41.9, (0, 0, 3280, 2464)),
        _mode((1920, 1080), 47.6, (680, 692, 1920, 1080)),
        _mode((3280, 2464), 21.2, (0, 0, 3280, 2464)),
    ],
    "imx708": [
        _mode((1536, 864), 120.1, (768, 432, 3072, 1728)),
        _mode((2304, 1296), 56.0, (0, 0, 4608, 2592)),
        _mode((4608, 2592), 14.3, (0, 0, 4608, 2592)),
    ],
}
BUSY = RuntimeError("Failed to acquire camera: Device or resource busy")
CONTROL_DELAY = 7
UNIT_EXPOSURE = 50_000
"""Microseconds times gain, at which a room with a light of 1 comes out as it is drawn."""
MANUAL, AUTO = 0, 1
IDLE, SCANNING, FOCUSED, FAILED = range(4)
SCAN_FRAMES = {"phase": 8, "texture": 54, "nothing": 109}
FAILED_DIOPTRES = 10.0
LENS_DIOPTRES_A_FRAME = 2.0
# From the tuning files, in linear light: the mean aimed at, and the most that "highlight" allows the top 2%.
MEAN_TARGET, HIGHLIGHT_CEILING = 0.16, 0.8
METERING_SPEED = 0.15


@dataclass
class Bench:
    """The camera on its cable, and the room in front of it."""

    model: str | None = "imx708"
    room: Room = field(default_factory=Room)
    highlight_floor: float = 0.5
    """What the brightest 2% is lifted to. Module 3 on a Pi 4 has 0.2."""
    phase_detection: bool = False
    webcam_first: bool = False
    frame_age: float = 0.0
    clock: Callable[[], float] = lambda: time.clock_gettime(time.CLOCK_BOOTTIME)
    open_error: Exception | None = None
    """Raised while the camera is being taken."""
    heap_error: Exception | None = None
    """Raised once it has been."""
    frozen: bool = False
    hang: threading.Event | None = None
    opened: list = field(default_factory=list)
    meterings: int = 0
    scans: int = 0


def install(monkeypatch, **conditions):
    bench = Bench(**conditions)
    monkeypatch.setattr(Picamera2, "_bench", bench)
    monkeypatch.setitem(sys.modules, "picamera2", types.SimpleNamespace(Picamera2=Picamera2))
    return bench


class CompletedRequest:
    def __init__(self, camera, table, metadata):
        self._camera, self._table, self._metadata = camera, table, metadata
        camera.held += 1

    def make_array(self, name):
        camera, metadata = self._camera, self._metadata
        stream, (red, blue) = camera.configuration[name], metadata["ColourGains"]
        table = self._table
        if table.shape[1::-1] != stream["size"]:
            table = cv2.resize(table, stream["size"])
        gains = np.array([blue, 1, red]) * metadata["ExposureTime"] * metadata["AnalogueGain"] / UNIT_EXPOSURE
        # A fixed lens was focused by hand.
        lens = metadata.get("LensPosition", camera._bench.room.dioptres)
        image = fake_optics.photograph(camera._bench.room, table, lens, gains, adaptive_contrast=True)
        order = {"BGR888": cv2.COLOR_BGR2RGB, "XBGR8888": cv2.COLOR_BGR2RGBA}
        return image if stream["format"] == "RGB888" else cv2.cvtColor(image, order[stream["format"]])

    def get_metadata(self):
        return self._metadata

    def release(self):
        if self._metadata is None:
            raise RuntimeError("CompletedRequest: lock now has negative ref_count")
        self._metadata = None
        self._camera.held -= 1


class Picamera2:
    _bench = None

    @staticmethod
    def global_camera_info():
        bench = Picamera2._bench
        webcams = [{"Model": "C270", "Id": "/base/axi/pcie/rp1/usb@200000-1:1.0"}] if bench.webcam_first else []
        return webcams + ([{"Model": bench.model, "Id": "/base/soc/i2c0mux/i2c@1"}] if bench.model else [])

    def __init__(self, camera_num=0):
        if camera_num >= len(self.global_camera_info()):
            raise RuntimeError(f"No camera number {camera_num} found")
        self.is_open, self.notifyme_w = False, os.open(os.devnull, os.O_WRONLY)
        others_open = any(other.is_open for other in self._bench.opened)
        self._bench.opened.append(self)
        if cause := BUSY if others_open else self._bench.open_error:
            raise RuntimeError("Camera __init__ sequence did not complete.") from cause
        self.number, self.configuration, self.applied = camera_num, None, {}
        self.held = self.frames = self.jobs = 0
        self.is_open, self.started = True, False
        self.lens, self.exposure = 1.0, 20_000.0
        self._pending, self._colour_gains, self._focus_state, self._scan = [], (1.0, 1.0), IDLE, None
        if self._bench.heap_error:
            raise self._bench.heap_error

    @property
    def sensor_modes(self):
        self.configuration = None  # the real one tries each mode in turn
        return SENSORS[self._bench.model]

    @property
    def camera_controls(self):
        names = ["ExposureTime", "ColourGains", "FrameDurationLimits", "AeFlickerMode", "AeFlickerPeriod"]
        names += ["AeConstraintMode", "ExposureValue"]
        if self._bench.model == "imx708":
            names += ["AfMode", "AfTrigger", "LensPosition"]
        return dict.fromkeys(names, (0, 10**6, None)) | {"AnalogueGain": (1.0, 16.0, None)}

    def create_video_configuration(self, main=None, buffer_count=6, controls=None, sensor=None):
        main = {"format": "XBGR8888", "size": (1280, 720)} | (main or {})
        return {"main": main, "buffer_count": buffer_count, "controls": controls or {}, "sensor": sensor or {}}

    def configure(self, camera_config):
        self._check(camera_config["controls"])
        self.configuration = camera_config
        self.applied.update(camera_config["controls"])

    def start(self):
        assert self.configuration, "would start with the default, cropped configuration"
        self.started = True

    def set_controls(self, controls):
        self._check(controls)
        self._pending.append((self.frames + CONTROL_DELAY, dict(controls)))

    def capture_request(self, wait=None):
        self._wait(wait, in_vain=self._bench.frozen or self.held >= self.configuration["buffer_count"])
        self.frames += 1
        while self._pending and self._pending[0][0] <= self.frames:
            self._apply(self._pending.pop(0)[1])
        table = self._view()
        metadata = self._expose(table) | {
            "SensorTimestamp": int((self._bench.clock() - self._bench.frame_age) * 1e9)
        }
        if "LensPosition" in self.camera_controls:
            metadata |= self._move_lens(table)
        return CompletedRequest(self, table, metadata)

    def cancel_all_and_flush(self):
        self.jobs = 0

    def close(self):
        if self._bench.hang:
            self._bench.hang.wait()
        assert not self.jobs, "would wait for ever behind a job that timed out"
        if self.is_open:
            os.close(self.notifyme_w)
        self.is_open = self.started = False

    def _apply(self, controls):
        self.applied.update(controls)
        self._bench.meterings += controls.get("ExposureTime") == 0
        if self.applied.get("AfMode", MANUAL) == MANUAL:
            self._focus_state, self._scan = IDLE, None
        elif self.applied.pop("AfTrigger", None) == 0 and self._scan is None:
            self._bench.scans += 1
            self._focus_state, self._scan = SCANNING, 0

    def _view(self):
        """A 16:9 sensor sees as wide as a 4:3 one, and less high."""
        table, (width, height) = self._bench.room.look(), self.configuration["sensor"]["output_size"]
        spare = max(0, round(len(table) - table.shape[1] * height / width) // 2)
        return table[spare : len(table) - spare]

    def _expose(self, table):
        room, held = self._bench.room, self.applied
        if held.get("ExposureTime"):
            shutter, gain = held["ExposureTime"], held["AnalogueGain"]
        else:
            levels = fake_optics.luminance(table, room.light * self.exposure / UNIT_EXPOSURE) + 1e-5
            top = levels[-len(levels) // 50 :].mean()
            wanted = max(MEAN_TARGET / levels.mean(), self._bench.highlight_floor / top)
            if held.get("AeConstraintMode") == 1:
                wanted = min(wanted, HIGHLIGHT_CEILING / top)
            wanted *= 2 ** held.get("ExposureValue", 0)
            exposure = self.exposure * (1 + METERING_SPEED * (min(wanted, 10) - 1))
            shutter = round(min(exposure, held["FrameDurationLimits"][1]))
            gain = min(exposure / shutter, 16.0)
        self.exposure = shutter * gain
        if all(held.get("ColourGains", (0, 0))):
            self._colour_gains = held["ColourGains"]
        else:
            neutral = (room.tint[1] / room.tint[2], room.tint[1] / room.tint[0])
            self._colour_gains = tuple(
                old + 0.2 * (new - old) for old, new in zip(self._colour_gains, neutral, strict=True)
            )
        return {"ExposureTime": shutter, "AnalogueGain": gain, "ColourGains": self._colour_gains}

    def _move_lens(self, table):
        if self._scan is not None:
            self._scan += 1
            found = fake_optics.has_texture(table)
            by = ("phase" if self._bench.phase_detection else "texture") if found else "nothing"
            self.lens = min(self._scan * 8 / 60, FAILED_DIOPTRES)
            if self._scan >= SCAN_FRAMES[by]:
                self._focus_state, self._scan = FOCUSED if found else FAILED, None
                self.lens = self._bench.room.dioptres if found else FAILED_DIOPTRES
        elif self.applied.get("AfMode", MANUAL) == MANUAL:
            wanted = self.applied.get("LensPosition", self.lens)
            self.lens = min(max(wanted, self.lens - LENS_DIOPTRES_A_FRAME), self.lens + LENS_DIOPTRES_A_FRAME)
        return {"LensPosition": self.lens, "AfState": self._focus_state}

    def _wait(self, wait, in_vain):
        if in_vain or self.jobs or not self.started:
            assert isinstance(wait, float), "would wait for ever"
            assert wait > 0, "would return a Job"
            self.jobs += 1
            raise TimeoutError

    def _check(self, controls):
        for name in controls:
            if name not in self.camera_controls:
                raise RuntimeError(f"Control {name} is not advertised by libcamera")
