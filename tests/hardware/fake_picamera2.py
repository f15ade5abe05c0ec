"""Stands in for picamera2, traps included. test_fake_picamera2.py checks it against the real source."""

import os
import sys
import threading
import time
import types
from dataclasses import dataclass, field

import numpy as np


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
RED, GREEN, BLUE = 200, 120, 30
IN_FOCUS = 1.8
CONTROL_DELAY = 7


@dataclass
class Bench:
    """The camera on its cable, and the room in front of it."""

    model: str | None = "imx708"
    webcam_first: bool = False
    exposure: int = 27_000
    gain: float = 2.0
    colour_gains: tuple = (1.9, 1.6)
    frame_age: float = 0.0
    open_error: Exception | None = None
    frozen: bool = False
    finds_focus: bool = True
    hang: threading.Event | None = None
    opened: list = field(default_factory=list)


def install(monkeypatch, **conditions):
    bench = Bench(**conditions)
    monkeypatch.setattr(Picamera2, "_bench", bench)
    monkeypatch.setitem(sys.modules, "picamera2", types.SimpleNamespace(Picamera2=Picamera2))
    return bench


class CompletedRequest:
    def __init__(self, camera, metadata):
        self._camera, self._metadata = camera, metadata
        camera.held += 1

    def make_array(self, name):
        stream = self._camera.configuration[name]
        pixel = {"RGB888": (BLUE, GREEN, RED), "BGR888": (RED, GREEN, BLUE), "XBGR8888": (RED, GREEN, BLUE, 255)}
        colour = pixel[stream["format"]]
        return np.full((*stream["size"][::-1], len(colour)), colour, np.uint8)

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
        if self._bench.open_error:
            self.is_open, self.notifyme_w = False, os.open(os.devnull, os.O_WRONLY)
            self._bench.opened.append(self)
            raise self._bench.open_error
        self.number, self.configuration, self.applied = camera_num, None, {}
        self.held = self.frames = self.jobs = 0
        self.is_open, self.started = True, False
        self._pending, self._lens, self._auto_exposure = [], 0.0, 1000.0
        self._bench.opened.append(self)

    @property
    def sensor_modes(self):
        self.configuration = None  # the real one tries each mode in turn
        return SENSORS[self._bench.model]

    @property
    def camera_controls(self):
        names = ["ExposureTime", "ColourGains", "FrameDurationLimits", "AeFlickerMode", "AeFlickerPeriod"]
        if self._bench.model == "imx708":
            names += ["AfMode", "LensPosition"]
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
            self.applied.update(self._pending.pop(0)[1])
        self._auto_exposure += (self._bench.exposure - self._auto_exposure) * 0.4
        colour_gains = self.applied.get("ColourGains", (0, 0))
        metadata = {
            "ExposureTime": self.applied.get("ExposureTime") or round(self._auto_exposure),
            "AnalogueGain": self.applied.get("AnalogueGain") or self._bench.gain,
            "ColourGains": colour_gains if all(colour_gains) else self._bench.colour_gains,
            "SensorTimestamp": int((time.clock_gettime(time.CLOCK_BOOTTIME) - self._bench.frame_age) * 1e9),
        }
        if "LensPosition" in self.camera_controls:
            metadata["LensPosition"] = self._lens
        return CompletedRequest(self, metadata)

    def autofocus_cycle(self, wait=None):
        self._check({"AfMode": 1})
        self._wait(wait, in_vain=self._bench.frozen or not self._bench.finds_focus)
        self._lens = IN_FOCUS
        return True

    def cancel_all_and_flush(self):
        self.jobs = 0

    def close(self):
        if self._bench.hang:
            self._bench.hang.wait()
        assert not self.jobs, "would wait for ever behind a job that timed out"
        self.is_open = self.started = False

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
