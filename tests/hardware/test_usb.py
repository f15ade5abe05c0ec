import os
import time

import cv2
import pytest

from hardware import usb
from hardware.cameras import open_camera
from hardware.errors import CameraBusyError, CameraError, CameraStuckError
from tests.hardware.fake_optics import Room, chequered, plain
from tests.hardware.fake_webcam import add_node, plug_in

AUTOMATIC = (cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_AUTO_WB, cv2.CAP_PROP_AUTOFOCUS)


@pytest.mark.parametrize(
    ("sizes", "shape"),
    [
        ([(640, 480), (1280, 720), (1280, 960)], (960, 1280)),
        ([(640, 480), (1280, 960), (1280, 720), (1920, 1080)], (720, 1280)),
        ([(640, 480), (1280, 720), (1600, 1200)], (960, 1280)),
        ([(320, 240), (640, 480)], (480, 640)),
    ],
)
def test_frames_keep_the_shape_of_the_whole_sensor(monkeypatch, sizes, shape):
    plug_in(monkeypatch, sizes=sizes)
    assert open_camera("usb").capture().image.shape[:2] == shape


def test_devices_that_are_not_webcams_are_passed_over(monkeypatch):
    add_node(0, bus="platform")
    add_node(7, index=1)
    add_node(12)
    webcam = plug_in(monkeypatch, number=8)
    open_camera("usb")
    assert webcam.opened_index == 8
    open_camera("usb:12")
    assert webcam.opened_index == 12


def test_stale_frames_are_skipped_and_the_fresh_one_has_its_capture_time(monkeypatch):
    webcam = plug_in(monkeypatch)
    camera = open_camera("usb")
    monkeypatch.setattr(time, "monotonic", lambda: 100.0)
    webcam.buffered_ages = [2.0, 1.9, 1.8, 0.05, 0.0]
    assert camera.capture().time == pytest.approx(99.95)


def test_controls_are_held_in_use_and_handed_back_automatic(monkeypatch):
    webcam = plug_in(monkeypatch)
    camera = open_camera("usb")
    assert [webcam.controls[control] for control in AUTOMATIC] == [1, 0, 0]
    camera.close()
    assert [webcam.controls[control] for control in AUTOMATIC] == [3, 1, 1]
    assert webcam.released


def test_a_control_that_spoils_the_picture_is_left_automatic(monkeypatch):
    webcam = plug_in(monkeypatch, darkens_when_manual=True)
    assert open_camera("usb").capture().image.mean() == 160
    assert [webcam.controls[control] for control in AUTOMATIC] == [3, 0, 0]


def test_a_control_that_keeps_jumping_is_not_tried_again(monkeypatch):
    plug_in(monkeypatch, darkens_when_manual=True, sizes=[(320, 240)])
    camera = open_camera("usb")
    second, third = ([frame.image.mean() for frame in camera.meter()] for _ in range(2))
    assert (set(second + third), len(third) < len(second)) == ({160}, True)


@pytest.mark.parametrize("refuses", [(), AUTOMATIC], ids=["obedient", "always automatic"])
def test_metering_and_focusing_again_cure_a_lamp_and_a_boot_over_a_plain_table(monkeypatch, refuses):
    room = Room(plain())
    webcam = plug_in(monkeypatch, room=room, refuses=refuses, sizes=[(320, 240)])
    camera = open_camera("usb")
    room.table, room.light = chequered(), 6
    assert camera.capture().image.max() == 255
    list(camera.meter())
    list(camera.focus())
    assert (130 < camera.capture().image.max() < 200, webcam.lens) == (True, room.dioptres)


def test_missing_busy_and_forbidden_are_told_apart(monkeypatch):
    with pytest.raises(CameraError, match="No USB camera was found"):
        open_camera("usb")
    plug_in(monkeypatch, busy=True)
    with pytest.raises(CameraError, match=r"no camera at .*video3"):
        open_camera("usb:3")
    with pytest.raises(CameraBusyError, match="Another program"):
        open_camera("usb")

    def forbid(*_):
        raise PermissionError

    with monkeypatch.context() as patch, pytest.raises(CameraError, match=r"adduser.*video"):
        patch.setattr(os, "open", forbid)
        open_camera("usb")


def test_unplugged_and_plugged_back(monkeypatch):
    webcam = plug_in(monkeypatch)
    camera = open_camera("usb")
    webcam.plugged = False
    with pytest.raises(CameraError, match=r"unplugged.*plug it in again"):
        camera.capture()
    camera.close()
    assert webcam.released
    webcam.plugged = True
    assert open_camera("usb").capture().image.any()


def test_one_garbled_frame_is_skipped_but_nothing_else_is_an_error(monkeypatch):
    webcam = plug_in(monkeypatch)
    camera = open_camera("usb")
    webcam.garbled = 1
    assert camera.capture().image.any()
    webcam.garbled = 100
    with pytest.raises(CameraError, match="broken picture"):
        camera.capture()


def test_a_frozen_webcam_is_never_released_from_under_its_driver(monkeypatch, hang):
    webcam = plug_in(monkeypatch)
    camera = open_camera("usb")
    monkeypatch.setattr(usb, "CAPTURE_SECONDS", 0.05)
    monkeypatch.setattr(usb, "CLOSE_SECONDS", 0.01)
    webcam.hang = hang
    with pytest.raises(CameraError, match="frozen"):
        camera.capture()
    assert webcam.hung.wait(30)
    with pytest.raises(CameraStuckError, match="reboot"):
        camera.close()
    assert not webcam.released
