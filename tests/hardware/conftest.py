import sys
import threading

import pytest

from tests.hardware import fake_webcam


@pytest.fixture(autouse=True)
def no_real_cameras(monkeypatch, tmp_path_factory):
    fake_webcam.no_devices(monkeypatch, tmp_path_factory.mktemp("devices"))
    monkeypatch.setitem(sys.modules, "picamera2", None)


@pytest.fixture
def hang():
    """What a stuck driver waits on, until the test is over."""
    event = threading.Event()
    yield event
    event.set()
