"""Deadlines for driver calls, which can block in the kernel for ever."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from hardware.errors import CameraStuckError
from hardware.phrases import phrase

T = TypeVar("T")
log = logging.getLogger(__name__)


def within(seconds: float, call: Callable[[], T]) -> T:
    """Return or raise what `call` does, or abandon it and raise TimeoutError."""
    outcome: Future[T] = Future()

    def work() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    # An executor's threads are joined at exit, so a hung one would keep the process alive.
    threading.Thread(target=work, name="camera", daemon=True).start()
    return outcome.result(seconds)


def release_within(seconds: float, release: Callable[[], None]) -> None:
    """Let go of a camera. One that has gone may well complain, so only hanging is an error."""
    try:
        within(seconds, release)
    except TimeoutError:
        raise CameraStuckError(
            phrase(
                "The camera's driver is stuck. Shut down, check the camera's cable, and start again: "
                "only a reboot frees it."
            )
        ) from None
    except Exception as error:
        log.warning("The camera complained as it closed: %s", error)
