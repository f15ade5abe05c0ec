import pytest

from hardware.cameras import open_camera
from hardware.errors import CameraError
from hardware.picamera import PiCamera
from hardware.usb import UsbCamera
from tests.hardware import fake_picamera2, fake_webcam


def test_auto_prefers_the_pi_camera_and_falls_back_to_a_webcam(monkeypatch):
    fake_webcam.plug_in(monkeypatch)
    assert isinstance(open_camera("auto"), UsbCamera)
    bench = fake_picamera2.install(monkeypatch)
    assert isinstance(open_camera("auto"), PiCamera)
    assert isinstance(open_camera(" USB "), UsbCamera)
    bench.model = None
    assert isinstance(open_camera("auto"), UsbCamera)


def test_nothing_stands_in_for_a_missing_camera(monkeypatch):
    with pytest.raises(CameraError, match="No camera was found"):
        open_camera("auto")
    fake_picamera2.install(monkeypatch, model=None)
    fake_webcam.plug_in(monkeypatch)
    with pytest.raises(CameraError, match="No Pi camera"):
        open_camera("pi")


@pytest.mark.parametrize("source", ["", "webcam", "usb:", "usb:-1", "usb:one", "pi:0", "game.mp4"])
def test_an_unknown_source_is_refused(source):
    with pytest.raises(CameraError, match="Choose auto, pi, usb"):
        open_camera(source)
