"""Stands in for a USB webcam: its device node, its entry in sysfs, and cv2.VideoCapture."""

import threading
from dataclasses import dataclass, field

import cv2
import numpy as np

from hardware import usb
from tests.hardware import fake_optics
from tests.hardware.fake_optics import Room

SCAN_FRAMES = 25


@dataclass
class Webcam:
    sizes: tuple = ((320, 240),)
    scene: np.ndarray | None = None
    room: Room | None = None
    """In place of a fixed `scene`: one that the webcam must meter and focus on."""
    refuses: tuple = ()
    exposure: float = 1.0
    lens: float = 0.0
    hunted: int = 0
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
        if control in self.refuses:
            return False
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
        if self.room:
            self._adapt()
        return self.plugged

    def _adapt(self):
        """Meters on the mean. Over a plain table its lens hunts for ever."""
        self._table = self.room.look()
        if self.controls.get(cv2.CAP_PROP_AUTO_EXPOSURE, 3) == 3:
            mean = fake_optics.luminance(self._table, self.room.light * self.exposure).mean()
            self.exposure *= (0.2 / (mean + 1e-4)) ** 0.2
        if self.controls.get(cv2.CAP_PROP_AUTOFOCUS, 1) == 0:
            self.hunted = 0
        elif self.hunted >= SCAN_FRAMES and fake_optics.has_texture(self._table):
            self.lens = self.room.dioptres
        else:
            self.hunted += 1
            self.lens = self.hunted * 0.4 % 10

    def retrieve(self):
        if self.garbled:
            self.garbled -= 1
            return False, None
        image = np.full((3, 4, 3), 160, np.uint8) if self.scene is None else self.scene
        if self.room:
            image = fake_optics.photograph(self.room, self._table, self.lens, [self.exposure] * 3)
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
