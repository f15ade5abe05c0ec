"""Stands in for a USB webcam: its device node, its entry in sysfs, and cv2.VideoCapture."""

import threading
from dataclasses import dataclass, field

import cv2
import numpy as np

from hardware import usb


@dataclass
class Webcam:
    sizes: tuple = ((640, 480), (1280, 720), (1280, 960))
    scene: np.ndarray | None = None
    busy: bool = False
    plugged: bool = True
    garbled: int = 0
    darkens_when_manual: bool = False
    buffered_ages: list = field(default_factory=list)
    hang: threading.Event | None = None
    hung: threading.Event = field(default_factory=threading.Event)
    controls: dict = field(default_factory=dict)
    opened_index: int | None = None
    grabbed: int = 0
    released: bool = False

    def open(self, index, _api):
        self.opened_index, self.released = index, False
        self._size = self._asked = self.sizes[0]
        return self

    def isOpened(self):  # noqa: N802
        return not self.busy

    def set(self, control, value):
        if control == cv2.CAP_PROP_FRAME_WIDTH:
            self._asked = (value, self._asked[1])
        elif control == cv2.CAP_PROP_FRAME_HEIGHT:
            self._size = min(self.sizes, key=lambda size: abs(size[0] - self._asked[0]) + abs(size[1] - value))
        self.controls[control] = value
        return True

    def get(self, control):
        if control == cv2.CAP_PROP_POS_MSEC:
            return 1000 * self.stamp
        return self._size[control == cv2.CAP_PROP_FRAME_HEIGHT]

    def grab(self):
        if self.hang:
            self.hung.set()
            self.hang.wait()
        self.grabbed += 1
        self.stamp = usb.time.monotonic() - (self.buffered_ages.pop(0) if self.buffered_ages else 0)
        return self.plugged

    def retrieve(self):
        if self.garbled:
            self.garbled -= 1
            return False, None
        image = np.full((3, 4, 3), 160, np.uint8) if self.scene is None else self.scene
        if self.darkens_when_manual and self.controls[cv2.CAP_PROP_AUTO_EXPOSURE] == 1:
            image = image // 3
        return True, cv2.resize(image, self._size, interpolation=cv2.INTER_NEAREST)

    def release(self):
        self.released = True


def no_devices(monkeypatch, folder):
    """Point the search at an empty folder, away from any camera that this computer really has."""
    for name in ("DEVICES", "SYSFS"):
        (folder / name).mkdir(exist_ok=True)
        monkeypatch.setattr(usb, name, folder / name)
    monkeypatch.setattr(usb, "LINUX", True)


def add_node(number, bus="usb", index=0):
    (usb.DEVICES / f"video{number}").touch()
    node = usb.SYSFS / f"video{number}"
    (node / "device").mkdir(parents=True)
    (node / "device/subsystem").symlink_to(f"../../bus/{bus}")
    (node / "index").write_text(f"{index}\n")


def plug_in(monkeypatch, number=0, **conditions):
    webcam = Webcam(**conditions)
    add_node(number)
    monkeypatch.setattr(cv2, "VideoCapture", webcam.open)
    return webcam
