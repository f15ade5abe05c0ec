import os
import socket
from contextlib import suppress

import pytest

from hardware.watchdog import Watchdog


@pytest.fixture(params=["path", "abstract"])
def systemd(request, monkeypatch, tmp_path):
    """Listens as systemd would. Call it for what has been sent."""
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    address = "notify" if request.param == "path" else f"@companion-test-{os.getpid()}"
    monkeypatch.setenv("NOTIFY_SOCKET", address)
    monkeypatch.setenv("WATCHDOG_USEC", "60000000")
    monkeypatch.setenv("WATCHDOG_PID", str(os.getpid()))

    def received():
        messages = []
        with suppress(BlockingIOError):
            while True:
                messages.append(listener.recv(4096, socket.MSG_DONTWAIT).decode())
        return messages

    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(address.replace("@", "\0"))
        yield received


def live(watchdog):
    watchdog.ready()
    watchdog.feed()
    watchdog.status("Zoë's turn\nREADY=1")
    watchdog.stopping()


def test_systemd_hears_each_stage_and_a_status_stays_one_line(systemd):
    live(Watchdog.from_environment())
    assert systemd() == ["READY=1", "WATCHDOG=1", "STATUS=Zoë's turn READY=1", "STOPPING=1"]


def test_feeding_every_frame_sends_ten_messages_a_timeout(systemd):
    now = 0
    watchdog = Watchdog(os.environ["NOTIFY_SOCKET"], 60, clock=lambda: now)
    for _ in range(15 * 30):
        watchdog.feed()
        now += 1 / 15
    assert systemd() == ["WATCHDOG=1"] * 5


def test_another_processes_watchdog_is_not_fed(systemd, monkeypatch):
    monkeypatch.setenv("WATCHDOG_PID", str(os.getpid() + 1))
    Watchdog.from_environment().feed()
    assert systemd() == []


def test_outside_systemd_nothing_is_sent(systemd, monkeypatch):
    monkeypatch.delenv("NOTIFY_SOCKET")
    live(Watchdog.from_environment())
    assert systemd() == []


def test_a_socket_that_has_gone_is_only_logged(tmp_path, caplog):
    live(Watchdog(str(tmp_path / "gone"), 60))
    assert "Could not reach systemd" in caplog.text
