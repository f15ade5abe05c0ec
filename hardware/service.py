"""The installed service, as seen from the owner's terminal."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto

from hardware.errors import HardwareError

UNIT = "companion.service"
ANSWER_SECONDS = 10


class ServiceState(Enum):
    ABSENT = auto()
    STOPPED = auto()
    RUNNING = auto()
    FAILING = auto()


def service_state() -> ServiceState:
    command = ["systemctl", "show", "--property=LoadState,ActiveState,SubState", UNIT]
    try:
        facts = subprocess.run(command, capture_output=True, text=True, timeout=ANSWER_SECONDS).stdout.split()
    except (OSError, subprocess.TimeoutExpired):
        return ServiceState.ABSENT
    if "LoadState=loaded" not in facts:
        return ServiceState.ABSENT
    if "ActiveState=failed" in facts or "SubState=auto-restart" in facts:
        return ServiceState.FAILING
    return ServiceState.STOPPED if "ActiveState=inactive" in facts else ServiceState.RUNNING


@contextmanager
def service_paused() -> Iterator[None]:
    """Borrow the camera and the pins."""
    _order("stop")
    try:
        yield
    finally:
        _order("start")


def _order(verb: str) -> None:
    sudo = ["sudo"] if os.geteuid() else []
    if subprocess.run([*sudo, "systemctl", verb, UNIT]).returncode:
        raise HardwareError(f"Could not {verb} the service. Run `sudo systemctl {verb} companion` yourself.")
