import os
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware import picamera
from hardware.cameras import open_camera
from hardware.errors import CameraBusyError, CameraError, CameraStuckError
from tests.hardware import fake_picamera2 as fake


@pytest.mark.parametrize(
    ("model", "mode", "shape"),
    [("imx219", (1640, 1232), (962, 1280, 3)), ("imx708", (2304, 1296), (720, 1280, 3))],
)
def test_the_whole_field_of_view_is_used(monkeypatch, model, mode, shape):
    bench = fake.install(monkeypatch, model=model)
    assert open_camera("pi").capture().image.shape == shape
    assert bench.opened[0].configuration["sensor"] == {"output_size": mode, "bit_depth": 10}


def test_pixels_are_blue_green_red(monkeypatch):
    fake.install(monkeypatch)
    assert tuple(open_camera("pi").capture().image[0, 0]) == (fake.BLUE, fake.GREEN, fake.RED)


def test_a_frame_carries_its_capture_time_even_after_a_suspend(monkeypatch):
    fake.install(monkeypatch, frame_age=0.25)
    camera = open_camera("pi")
    monkeypatch.setattr(time, "clock_gettime", lambda _: 5000.0)
    monkeypatch.setattr(time, "monotonic", lambda: 80.0)
    assert camera.capture().time == pytest.approx(79.75)


@pytest.mark.parametrize(("mains_hz", "period", "exposure"), [(50, 10_000, 20_000), (60, 8333, 24_999)])
def test_exposure_colour_and_focus_are_held_once_settled(monkeypatch, mains_hz, period, exposure):
    bench = fake.install(monkeypatch)
    open_camera("pi", fps=10, mains_hz=mains_hz)
    assert bench.opened[0].applied == {
        "FrameDurationLimits": (100_000, 100_000),
        "AeFlickerMode": 1,
        "AeFlickerPeriod": period,
        "ExposureTime": exposure,
        "AnalogueGain": pytest.approx(bench.exposure * bench.gain / exposure, rel=0.02),
        "ColourGains": bench.colour_gains,
        "AfMode": 0,
        "LensPosition": fake.IN_FOCUS,
    }


def test_settling_again_adapts_to_a_new_light(monkeypatch):
    bench = fake.install(monkeypatch)
    camera = open_camera("pi")
    bench.exposure, bench.colour_gains = 60_000, (1.2, 2.8)
    camera.settle()
    applied = bench.opened[0].applied
    assert (applied["ExposureTime"], applied["ColourGains"]) == (60_000, (1.2, 2.8))


@given(st.integers(100, 66_000), st.floats(1, 7), st.sampled_from([10_000, 8333]))
def test_avoiding_flicker_keeps_the_brightness(exposure, gain, period):
    held, held_gain = picamera.flicker_free({"ExposureTime": exposure, "AnalogueGain": gain}, period, (1, 16))
    assert held * held_gain == pytest.approx(exposure * gain, rel=0.035)
    assert held % period == 0 or exposure * gain < period


def test_a_lens_that_finds_no_focus_still_gives_pictures(monkeypatch):
    fake.install(monkeypatch, finds_focus=False)
    assert open_camera("pi").capture().image.any()


def test_every_request_is_given_back_and_the_camera_is_closed(monkeypatch):
    bench = fake.install(monkeypatch)
    camera = open_camera("pi")
    for _ in range(10):
        camera.capture()
    camera.close()
    assert (bench.opened[0].held, bench.opened[0].is_open) == (0, False)


def test_a_loose_cable_ends_in_advice_and_a_clean_close(monkeypatch):
    bench = fake.install(monkeypatch)
    camera = open_camera("pi")
    bench.frozen = True
    with pytest.raises(CameraError, match=r"stopped sending.*ribbon cable"):
        camera.capture()
    camera.close()
    assert not bench.opened[0].is_open


def test_a_camera_that_pauses_can_carry_on(monkeypatch):
    bench = fake.install(monkeypatch)
    camera = open_camera("pi")
    bench.frozen = True
    with pytest.raises(CameraError):
        camera.capture()
    bench.frozen = False
    assert camera.capture().image.any()


def test_a_camera_frozen_from_the_start_is_let_go(monkeypatch):
    bench = fake.install(monkeypatch, frozen=True)
    with pytest.raises(CameraError, match="stopped sending"):
        open_camera("pi")
    assert not bench.opened[0].is_open


def test_cleanup_that_hangs_advises_a_reboot(monkeypatch, hang):
    fake.install(monkeypatch, hang=hang)
    monkeypatch.setattr(picamera, "CLOSE_SECONDS", 0.01)
    with pytest.raises(CameraStuckError, match="reboot"):
        open_camera("pi").close()


def test_opening_that_hangs_advises_a_reboot(monkeypatch, hang):
    fake.install(monkeypatch)
    monkeypatch.setattr(fake.Picamera2, "global_camera_info", hang.wait)
    monkeypatch.setattr(picamera, "OPEN_SECONDS", 0.01)
    with pytest.raises(CameraStuckError, match="reboot"):
        open_camera("auto")


@pytest.mark.parametrize(
    ("conditions", "kind", "words"),
    [
        ({"model": None}, CameraError, "No Pi camera was found.*ribbon"),
        ({"open_error": RuntimeError("did not complete")}, CameraBusyError, "Another program.*systemctl stop"),
        ({"open_error": PermissionError()}, CameraError, "adduser.*video"),
    ],
)
def test_a_camera_that_will_not_open_says_why(monkeypatch, conditions, kind, words):
    fake.install(monkeypatch, **conditions)
    with pytest.raises(kind, match=words):
        open_camera("pi")


def test_trying_a_busy_camera_leaks_no_file_handle(monkeypatch):
    bench = fake.install(monkeypatch, open_error=RuntimeError("did not complete"))
    with pytest.raises(CameraBusyError):
        open_camera("pi")
    with pytest.raises(OSError, match="Bad file descriptor"):
        os.fstat(bench.opened[0].notifyme_w)


def test_a_webcam_that_libcamera_lists_is_passed_over(monkeypatch):
    bench = fake.install(monkeypatch, webcam_first=True)
    open_camera("pi")
    assert bench.opened[0].number == 1


def test_without_picamera2_the_cure_is_apt():
    with pytest.raises(CameraError, match="apt install python3-picamera2"):
        open_camera("pi")


@pytest.mark.parametrize(
    ("module", "shown"),
    [
        ("raise ValueError('numpy.dtype size changed')", "numpy.dtype size changed"),
        ("import no_libcamera", "libcamera"),
    ],
)
def test_a_broken_import_is_shown(monkeypatch, tmp_path, module, shown):
    (tmp_path / "picamera2.py").write_text(module)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "picamera2")
    with pytest.raises(CameraError, match=f"does not load.*{shown}"):
        open_camera("auto")
