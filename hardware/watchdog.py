"""Telling systemd that the service is ready and still working. Outside systemd it does nothing."""

import logging
import math
import os
import socket
import time
from collections.abc import Callable
from typing import Self

FEEDS_PER_TIMEOUT = 10
MAX_STATUS_CHARACTERS = 500
log = logging.getLogger(__name__)


class Watchdog:
    def __init__(
        self, address: str | None, timeout: float | None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        # A leading @ stands for the zero byte of an abstract socket.
        self._address = "\0" + address[1:] if address and address.startswith("@") else address
        self._timeout = timeout
        self._clock = clock
        self._next_feed = -math.inf

    @classmethod
    def from_environment(cls) -> Self:
        microseconds = os.environ.get("WATCHDOG_USEC", "")
        ours = os.environ.get("WATCHDOG_PID") in (None, str(os.getpid()))
        timeout = int(microseconds) / 1e6 if ours and microseconds.isdecimal() else None
        return cls(os.environ.get("NOTIFY_SOCKET"), timeout)

    def ready(self) -> None:
        self._send("READY=1")

    def feed(self) -> None:
        """Call from the working loop, as often as you like."""
        if self._timeout and (now := self._clock()) >= self._next_feed:
            self._next_feed = now + self._timeout / FEEDS_PER_TIMEOUT
            self._send("WATCHDOG=1")

    def status(self, text: str) -> None:
        """The line that `systemctl status` shows. A line break in it would start another command."""
        self._send("STATUS=" + " ".join(text.split())[:MAX_STATUS_CHARACTERS])

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def _send(self, message: str) -> None:
        if not self._address:
            return
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
                channel.setblocking(False)
                channel.sendto(message.encode(errors="replace"), self._address)
        except OSError as error:
            log.warning("Could not reach systemd: %s", error)
