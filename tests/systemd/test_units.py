import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import pytest

from companion.service.wifi import BUS_VARIABLE
from hardware.power import REQUEST_VARIABLE

CHECKOUT = Path(__file__).parents[2]
FOLDER = CHECKOUT / "systemd"


def unit(name="companion.service"):
    settings = defaultdict(list)
    for line in (FOLDER / name).read_text().splitlines():
        key, equals, value = line.partition("=")
        if equals and not key.startswith("#"):
            settings[key].append(value)
    return dict(settings)


def test_systemd_accepts_the_units_without_a_warning(needs):
    needs("systemd-analyze")
    units = [*FOLDER.glob("*.service"), *FOLDER.glob("*.path")]
    done = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    assert (done.returncode, "companion" in done.stdout + done.stderr) == (0, False), done.stderr


def test_systemd_rates_the_service_as_hardened(needs):
    needs("systemd-analyze")
    command = ["systemd-analyze", "security", "--offline=true", "--threshold=25", FOLDER / "companion.service"]
    assert subprocess.run(command, capture_output=True).returncode == 0


def test_the_service_is_watched_and_always_comes_back():
    service = unit()
    assert (service["Type"], service["Restart"], service["StartLimitIntervalSec"]) == (
        ["notify"],
        ["always"],
        ["0"],
    )
    assert int(service["WatchdogSec"][0]) > 0


def test_hardening_leaves_the_hardware_within_reach():
    service = unit()
    assert not {"PrivateDevices", "DevicePolicy", "DeviceAllow", "ProtectClock", "ProcSubset"} & set(service)
    assert service["SupplementaryGroups"] == ["video gpio audio"]
    assert "AF_NETLINK" in service["RestrictAddressFamilies"][0]


def test_the_service_may_manage_wifi_and_nothing_else():
    service, rule = unit(), (FOLDER / "companion.rules").read_text()
    assert any(setting.startswith(f"{BUS_VARIABLE}=unix:") for setting in service["Environment"])
    assert f'subject.user === "{service["User"][0]}"' in rule
    actions = {"network-control", "settings.modify.system", "wifi.scan", "wifi.share.protected"}
    assert set(re.findall(r'"(org\..*)"', rule)) == {f"org.freedesktop.NetworkManager.{name}" for name in actions}


def test_the_working_directory_is_writable():
    service = unit()
    assert service["WorkingDirectory"] == [f"/run/{service['RuntimeDirectory'][0]}"]


def test_the_shutdown_request_goes_where_it_is_watched_for():
    service, (watched,) = unit(), unit("companion-shutdown.path")["PathExists"]
    assert f"{REQUEST_VARIABLE}={watched}" in service["Environment"]
    assert [str(Path(watched).parent)] == service["WorkingDirectory"]
    assert service["Wants"] == ["companion-shutdown.path"]


class Run:
    """The unit's commands in their order, on a fake lgpio whose pins, like the kernel's, outlive a process."""

    PRELUDE = """
import os, pathlib, pytest, sys
from tests.hardware import fake_lgpio
pins = pathlib.Path(os.environ["PINS"])
remember = lambda chip, pin, level: (pins / f"level-{chip}-{pin}").write_text(str(level))
fake_lgpio.install(pytest.MonkeyPatch(), pins, {0: "pinctrl-rp1", 4: "other"}, remember)
"""
    CRASH_WHILE_SOUNDING = """
import threading
from companion.service.devices import buzzer_for, pins_for
from companion.storage.paths import Home
from companion.storage.settings import salvage_settings
from hardware.buzzer import Note
settings = salvage_settings(Home.find().settings)
buzzer = buzzer_for(settings, pins_for(settings))
sys.modules["lgpio"].gpio_write.side_effect = lambda *write: (remember(*write[:2], 1), os.kill(os.getpid(), 9))
buzzer.play((Note(880, 60),))
threading.Event().wait(60)
"""

    def __init__(self, folder):
        self.folders = {name: folder / name for name in ("STATE_DIRECTORY", "RUNTIME_DIRECTORY", "PINS")}
        for path in self.folders.values():
            path.mkdir()
        self.settings = self.folders["STATE_DIRECTORY"] / "settings.toml"
        self.env = {"PATH": os.environ["PATH"]} | {name: str(path) for name, path in self.folders.items()}

    def shell(self, key):
        (command,) = unit()[key]
        subprocess.run(command.removeprefix("-").replace("$$", "$"), shell=True, env=self.env, check=True)

    def python(self, code):
        command = [sys.executable, "-c", self.PRELUDE + code]
        return subprocess.run(command, env=self.env, cwd=CHECKOUT, capture_output=True, text=True)

    def stop_post(self):
        script = FOLDER / Path(unit()["ExecStopPost"][0].split()[-1]).name
        return self.python(f"import runpy; runpy.run_path({str(script)!r}, run_name='__main__')")

    def levels(self):
        return {path.name[6:]: path.read_text() for path in self.folders["PINS"].glob("level-*")}


@pytest.mark.parametrize(
    ("at_start", "later", "pin"),
    [
        (None, b"[buzzer]\npin = 5", "0-18"),
        (b"[buzzer]\npin = 12\n[gpio]\nchip = 4", None, "4-12"),
        (b"[buzzer]\npin = 12", b"\0\xff[[", "0-12"),
        (b"[buzzer]\npin = 12\nkind = 7\n[mistyped]", None, "0-12"),
        (b"[buzzer\npin = 12", None, "0-18"),
    ],
)
def test_a_buzzer_left_sounding_by_a_crash_is_silenced_and_held_low(tmp_path, at_start, later, pin):
    run = Run(tmp_path)
    if at_start:
        run.settings.write_bytes(at_start)
    run.shell("ExecStartPre")
    crash = run.python(Run.CRASH_WHILE_SOUNDING)
    assert (crash.returncode, run.levels()) == (-9, {pin: "1"}), crash.stderr
    if later:
        run.settings.write_bytes(later)
    assert (run.stop_post().returncode, run.levels()) == (0, {pin: "0"})


def test_the_light_is_put_out_too(tmp_path):
    run = Run(tmp_path)
    run.settings.write_text("[led]\npin = 23")
    run.shell("ExecStartPre")
    assert (run.stop_post().returncode, run.levels()) == (0, {"0-18": "0", "0-23": "0"})


def test_a_buzzer_that_cannot_be_silenced_is_logged_in_one_line(tmp_path):
    run = Run(tmp_path)
    run.settings.write_text("[gpio]\nchip = 9")
    run.shell("ExecStartPre")
    (line,) = run.stop_post().stderr.splitlines()
    assert line.startswith("The buzzer could not be silenced. Cannot open gpiochip9")


def test_the_owners_group_may_write_the_journal(tmp_path):
    run = Run(tmp_path)
    files = [run.settings.with_name(name) for name in ("journal.sqlite", "journal.sqlite-wal")]
    for file in files:
        file.touch(0o640)
    run.shell("ExecStartPost")
    assert all(file.stat().st_mode & 0o020 for file in files)
