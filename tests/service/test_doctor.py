import io
import json
import shutil
import sys
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from gpiozero.pins.mock import MockFactory, MockPWMPin

from calibration.profile import Profile, save_profile
from companion.cli import main
from companion.cli.doctor import _Terminal
from companion.core.events import Sound
from companion.service import doctor, findings
from hardware import usb
from hardware.buzzer import Note, open_buzzer
from hardware.errors import HardwareError
from tests.hardware import fake_webcam

BUTTON, BUZZER = 17, 18
SQUARES = np.kron(np.indices((12, 16)).sum(0) % 2 * 150 + 40, np.ones((40, 40)))
SHARP = np.dstack([SQUARES] * 3).astype(np.uint8)
RUNNING = "LoadState=loaded ActiveState=active SubState=running"


@pytest.fixture(autouse=True)
def table(monkeypatch, tmp_path, capsys):
    """A sound Pi with no service. `systemctl` and `sudo` are scripts of ours, and nothing else is on PATH."""
    home, programs = tmp_path / "home", tmp_path / "bin"
    home.mkdir()
    programs.mkdir()
    scripts = {"sudo": '"$@"', "systemctl": f'echo "$1" >>"{tmp_path}/orders"; [ "$1" != show ] || echo "$FACTS"'}
    for name, code in scripts.items():
        (programs / name).write_text(f"#!/bin/sh\n{code}\n")
        (programs / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(programs))
    monkeypatch.setenv("FACTS", "LoadState=not-found")
    monkeypatch.setenv("COMPANION_HOME", str(home))
    monkeypatch.setitem(sys.modules, "picamera2", None)
    monkeypatch.setitem(doctor.TUNES, Sound.READY, (Note(1000, 0),))
    fake_webcam.no_devices(monkeypatch, tmp_path)
    webcam = fake_webcam.plug_in(monkeypatch, scene=SHARP, sizes=[(640, 480)])
    webcam.fps = 15
    monkeypatch.setattr(usb, "time", SimpleNamespace(monotonic=lambda: webcam.grabbed / webcam.fps))
    pins = MockFactory(pin_class=MockPWMPin)
    monkeypatch.setattr(pins, "close", lambda: None)
    monkeypatch.setattr(doctor, "is_pi", lambda: True)
    monkeypatch.setattr(doctor, "pins_for", lambda _: pins)
    monkeypatch.setattr(doctor, "PRESS_SECONDS", 0)
    monkeypatch.setattr(doctor, "RELEASE_SECONDS", 0)

    def examine(*options):
        status = main(["doctor", "--json", *options])
        findings = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
        assert status == any(finding["result"] == "problem" for finding in findings)
        return {finding["check"]: "{result}: {text}".format(**finding) for finding in findings}

    def attend(answer, levels):
        """Run at a terminal, where the owner types `answer` and takes the button's pin through `levels`."""
        keyboard = io.StringIO(answer)
        keyboard.isatty = lambda: True
        monkeypatch.setattr(sys, "stdin", keyboard)
        pin = pins.pin(BUTTON)
        monkeypatch.setattr(_Terminal, "tell", lambda *_: [(pin.drive_low, pin.drive_high)[n]() for n in levels])
        return main(["doctor"]), " ".join(capsys.readouterr().out.split())

    yield SimpleNamespace(home=home, webcam=webcam, pins=pins, examine=examine, attend=attend, folder=tmp_path)
    pins.reset()


def test_a_sound_table_passes(table):
    status, said = table.attend("y\n", [0, 1])
    assert (status, said.endswith("No problems found.")) == (0, True)
    for check in (
        "settings",
        "camera 640x480, 15 frames",
        "light",
        "focus",
        "buzzer",
        "button",
        "disk",
        "journal",
    ):
        assert f"ok {check}" in said
    assert "`companion calibrate dotto`" in said
    assert any(state for _, state in table.pins.pin(BUZZER).states)
    assert (list(table.home.iterdir()), table.webcam.released) == ([], True)


@pytest.mark.parametrize(
    ("answer", "levels", "words"),
    [
        ("n\n", [0, 1], "PROBLEM buzzer Check its wires to GPIO18"),
        ("y\n", [], "PROBLEM button No press was felt"),
        ("y\n", [0], "PROBLEM button It is stuck down"),
    ],
)
def test_bad_wiring_is_found_with_the_owners_help(table, answer, levels, words):
    status, said = table.attend(answer, levels)
    assert (status, words in said, said.endswith("1 problem found.")) == (1, True, True)


def test_with_nobody_there_nothing_is_claimed_but_a_stuck_button_is_found(table, monkeypatch):
    found = table.examine()
    assert found["button"].startswith("unchecked")
    assert found["buzzer"].startswith("unchecked")
    monkeypatch.setattr(table.pins.pin(BUTTON), "_get_state", lambda: False)
    assert table.examine()["button"].startswith("problem: It is stuck down")


@pytest.mark.parametrize(
    ("scene", "check", "words"),
    [
        (SHARP * 0, "light", "Uncover the lens"),
        (SHARP // 4, "light", "too dark"),
        (cv2.add(SHARP, SHARP), "light", "too bright"),
        (cv2.GaussianBlur(SHARP, (0, 0), 5), "focus", "blurred"),
    ],
)
def test_a_bad_picture_gets_advice(table, scene, check, words):
    table.webcam.scene = scene
    found = table.examine()
    assert [name for name, text in found.items() if text.startswith("problem")] == [check]
    assert words in found[check]


@pytest.mark.parametrize(
    ("fault", "value", "words"),
    [("busy", True, "Another program"), ("plugged", False, "unplugged"), ("fps", 4, "slow")],
)
def test_a_camera_fault_does_not_stop_the_other_checks(table, fault, value, words):
    setattr(table.webcam, fault, value)
    found = table.examine()
    assert found["camera"].startswith("problem")
    assert words in found["camera"]
    assert found["disk"].startswith("ok")


def test_the_picture_can_be_saved(table):
    table.examine("--picture", str(table.folder / "view.png"))
    assert np.array_equal(cv2.imread(str(table.folder / "view.png")), SHARP)


def test_devices_that_the_service_holds_are_not_problems(table, monkeypatch):
    monkeypatch.setenv("FACTS", RUNNING)
    table.webcam.busy = True
    held = open_buzzer(BUZZER, passive=False, pin_factory=table.pins)
    found = table.examine()
    held.close()
    assert all("doctor --pause" in found[part] for part in ("camera", "buzzer"))
    assert not any(text.startswith("problem") for text in found.values())
    assert (table.folder / "orders").read_text().split() == ["show"]


def test_a_paused_service_is_started_again_even_after_ctrl_c(table, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setenv("FACTS", RUNNING)
    assert table.examine("--pause")["camera"].startswith("ok")
    monkeypatch.setattr(findings, "advise", interrupt)
    assert main(["doctor", "--pause"]) == 130
    assert (table.folder / "orders").read_text().split() == ["show", "stop", "start"] * 2


@pytest.mark.parametrize(
    ("facts", "words"),
    [("ActiveState=activating SubState=auto-restart", "reboot"), ("ActiveState=inactive", "systemctl start")],
)
def test_a_service_that_is_not_running_is_explained(table, monkeypatch, facts, words):
    monkeypatch.setenv("FACTS", f"LoadState=loaded {facts}")
    assert words in table.examine()["service"]


def test_a_laptop_has_no_service_and_no_pins(table, monkeypatch):
    monkeypatch.setattr(doctor, "is_pi", lambda: False)
    (table.folder / "bin/systemctl").unlink()
    (table.home / "settings.toml").write_text('[camera]\nsource = "none"')
    found = table.examine("--pause")
    assert "service" not in found
    assert all(found[part].startswith("unchecked") for part in ("camera", "button", "buzzer"))


def test_pins_that_cannot_be_opened_fail_both_parts(table, monkeypatch):
    def refuse(_):
        raise HardwareError("No lgpio.")

    monkeypatch.setattr(doctor, "pins_for", refuse)
    found = table.examine()
    assert found["button"] == found["buzzer"] == "problem: No lgpio."


def test_a_full_or_unusable_disk_is_found(table, monkeypatch):
    table.home.rmdir()
    table.home.touch()
    assert table.examine()["disk"].startswith("problem: Cannot write")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=3 * 10**6))
    assert table.examine()["disk"].startswith("problem: Only 3 MB")


def test_damaged_files_are_each_named_and_left_as_they_are(table):
    (table.home / "settings.toml").write_text("[buzzer]\npn = 4")
    (table.home / "journal.sqlite").write_bytes(b"rubbish" * 999)
    save_profile(Profile("dittle", {}), table.home / "profiles/dittle.profile")
    (table.home / "profiles/dotto.profile").write_bytes(b"rubbish")
    found = table.examine()
    assert all(found[check].startswith("problem") for check in ("settings", "journal", "dotto", "dittle"))
    assert "'pn'" in found["settings"]
    assert (table.home / "journal.sqlite").read_bytes() == b"rubbish" * 999


def test_a_missing_library_is_named_as_apt_knows_it(table, monkeypatch, capsys):
    assert table.examine()["software"].startswith("ok")
    monkeypatch.setitem(sys.modules, "charset_normalizer", None)
    cure = "`sudo apt install python3-charset-normalizer`"
    assert cure in table.examine()["software"]
    (table.home / "settings.toml").touch()
    assert main(["doctor"]) == 1
    assert cure in capsys.readouterr().err
