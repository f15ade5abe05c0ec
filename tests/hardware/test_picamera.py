import os
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware import cameras, picamera
from hardware.cameras import FRAME_WIDTH, open_camera
from hardware.errors import CameraBusyError, CameraError, CameraStuckError
from tests.hardware import fake_picamera2 as fake
from tests.hardware.fake_optics import Room, chequered, plain


@pytest.fixture(autouse=True)
def small_frames(monkeypatch):
    monkeypatch.setattr(cameras, "FRAME_WIDTH", 320)


def opened(monkeypatch, room=None, **conditions):
    bench = fake.install(monkeypatch, room=room or Room(), **conditions)
    return open_camera("pi"), bench.opened[0], bench.room


def frames_in(adjustment):
    return sum(1 for _ in adjustment)


@pytest.mark.parametrize(
    ("model", "mode", "shape"),
    [("imx219", (1640, 1232), (962, 1280, 3)), ("imx708", (2304, 1296), (720, 1280, 3))],
)
def test_the_whole_field_of_view_is_used(monkeypatch, model, mode, shape):
    monkeypatch.setattr(cameras, "FRAME_WIDTH", FRAME_WIDTH)
    bench = fake.install(monkeypatch, model=model, phase_detection=True)
    assert open_camera("pi").capture().image.shape == shape
    assert bench.opened[0].configuration["sensor"] == {"output_size": mode, "bit_depth": 10}


def test_pixels_are_blue_green_red(monkeypatch):
    camera, _, _ = opened(monkeypatch, Room(plain((30, 120, 160))))
    blue, green, red = camera.capture().image[0, 0]
    assert blue < green < red


def test_a_frame_carries_its_capture_time_even_after_a_suspend(monkeypatch):
    fake.install(monkeypatch, frame_age=0.25)
    camera = open_camera("pi")
    monkeypatch.setattr(time, "clock_gettime", lambda _: 5000.0)
    monkeypatch.setattr(time, "monotonic", lambda: 80.0)
    assert camera.capture().time == pytest.approx(79.75)


@pytest.mark.parametrize(("mains_hz", "period"), [(50, 10_000), (60, 8333)])
def test_exposure_colour_and_focus_are_held_once_open(monkeypatch, mains_hz, period):
    bench = fake.install(monkeypatch)
    camera, device = open_camera("pi", fps=10, mains_hz=mains_hz), bench.opened[0]
    applied = device.applied
    assert (applied["FrameDurationLimits"], applied["AeFlickerMode"]) == ((100_000, 100_000), 1)
    assert (applied["AeFlickerPeriod"], applied["ExposureTime"] % period) == (period, 0)
    held = device.exposure
    bench.room.light, bench.room.tint, bench.room.dioptres = 0.5, (0.5, 1, 1), 3.0
    for _ in range(20):
        blue, green, _ = camera.capture().image[0, 0]
    assert (device.exposure, device.lens, applied["AfMode"]) == (held, 1.8, fake.MANUAL)
    assert blue < 0.8 * green


@pytest.mark.parametrize("light", [0.1, 0.5, 3, 20])
def test_metering_again_undoes_a_new_light_and_leaves_the_lens_alone(monkeypatch, light):
    camera, device, room = opened(monkeypatch)
    before = camera.capture().image.mean(axis=(0, 1))
    room.light, room.tint = light, (0.6, 1, 1.3)
    frames_in(camera.meter())
    assert camera.capture().image.mean(axis=(0, 1)) == pytest.approx(before, rel=0.08)
    assert device.lens == room.dioptres


def test_a_white_card_on_a_dark_table_is_not_burnt_out(monkeypatch):
    table = plain((45, 45, 45))
    table[95:145, 142:178] = 240
    camera, _, _ = opened(monkeypatch, Room(table))
    assert 180 < camera.capture().image.max() < 250


@pytest.mark.parametrize("floor", [0.2, 0.5])
@pytest.mark.parametrize("shade", [50, 220])
def test_the_fake_lifts_any_bare_table_to_the_same_level(monkeypatch, shade, floor):
    camera, _, _ = opened(monkeypatch, Room(plain([shade] * 3)), highlight_floor=floor)
    assert camera.capture().image.mean() == pytest.approx(
        255 * (floor / 2**picamera.HEADROOM_STOPS) ** (1 / 2.2), abs=12
    )


@given(st.integers(100, 66_000), st.floats(1, 7), st.sampled_from([10_000, 8333]))
def test_avoiding_flicker_keeps_the_brightness(exposure, gain, period):
    held, held_gain = picamera.flicker_free({"ExposureTime": exposure, "AnalogueGain": gain}, period, (1, 16))
    assert held * held_gain == pytest.approx(exposure * gain, rel=0.035)
    assert held % period == 0 or exposure * gain < period


def test_over_a_plain_table_the_lens_goes_to_half_a_metre_and_later_finds_the_game(monkeypatch):
    camera, device, room = opened(monkeypatch, Room(plain(), dioptres=3.2))
    assert device.lens == 2.0
    room.table = chequered()
    assert 54 < frames_in(camera.focus()) < 70
    assert device.lens == 3.2


@pytest.mark.parametrize("change", [{"table": plain()}, {"dioptres": 9.0}], ids=["cleared", "a hand at the lens"])
def test_a_scan_that_finds_no_table_keeps_the_last_good_focus(monkeypatch, change):
    camera, device, room = opened(monkeypatch, Room(dioptres=3.2))
    vars(room).update(change)
    frames_in(camera.focus())
    assert device.lens == 3.2


def test_phase_detection_is_not_kept_waiting(monkeypatch):
    camera, device, room = opened(monkeypatch, phase_detection=True)
    room.dioptres = 2.6
    assert (frames_in(camera.focus()) < 20, device.lens) == (True, 2.6)


def test_a_scan_that_never_ends_is_given_up(monkeypatch):
    monkeypatch.setitem(fake.SCAN_FRAMES, "texture", 10**6)
    assert opened(monkeypatch)[1].lens == 2.0


def test_a_fixed_lens_is_not_asked_to_focus(monkeypatch):
    assert frames_in(opened(monkeypatch, model="imx219")[0].focus()) == 0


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
        ({"open_error": fake.BUSY}, CameraBusyError, "Another program.*systemctl stop"),
        ({"open_error": RuntimeError("Failed to acquire camera: Permission denied")}, CameraError, "adduser"),
        ({"open_error": RuntimeError("Failed to acquire camera: No such device")}, CameraError, "No such device"),
        ({"open_error": AttributeError("no 'draft'")}, CameraError, "AttributeError: no 'draft'.*full-upgrade"),
        ({"heap_error": PermissionError(13, "Permission denied", "/dev/dma_heap")}, CameraError, "heap.*adduser"),
        ({"heap_error": RuntimeError("Could not open any dmaHeap device")}, CameraError, "any dmaHeap device"),
    ],
)
def test_a_camera_that_will_not_open_says_why(monkeypatch, conditions, kind, words):
    bench = fake.install(monkeypatch, **conditions)
    for _ in range(2):
        with pytest.raises(CameraError, match=words) as refusal:
            open_camera("pi")
        assert refusal.type is kind
    assert not any(device.is_open for device in bench.opened)


def test_trying_a_busy_camera_leaks_no_file_handle(monkeypatch):
    bench = fake.install(monkeypatch, open_error=fake.BUSY)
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
