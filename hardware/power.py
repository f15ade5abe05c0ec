"""Switching the Pi off from a service that has no privileges.

The service only makes a file under /run. `companion-shutdown.path` watches for it, and powers off as root.
"""

import os
from pathlib import Path

from hardware.errors import HardwareError
from hardware.phrases import phrase

REQUEST_VARIABLE = "COMPANION_SHUTDOWN_FILE"


def can_shut_down() -> bool:
    """True only in the installed service, so a laptop is never switched off."""
    return bool(os.environ.get(REQUEST_VARIABLE))


def shut_down() -> None:
    """Returns at once. systemd then stops the service with SIGTERM, as at any shutdown."""
    if not can_shut_down():
        raise HardwareError(
            phrase("Only the installed service can switch this computer off. Shut it down as usual.")
        )
    try:
        Path(os.environ[REQUEST_VARIABLE]).touch()
    except OSError as error:
        raise HardwareError(
            phrase(
                "Could not ask for a shutdown: {reason}. Run `sudo poweroff`, and later the installer again.",
                reason=error.strerror,
            )
        ) from error
