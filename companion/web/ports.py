"""After a change of port, the page also stays on the old one until a phone has reached the new.

A port may be taken, or be one that browsers refuse, and only the page can change it back.
"""

import json
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from calibration.files import write_atomically
from calibration.schema import parse
from companion.errors import CompanionError

FORMAT_VERSION = 1


class Ports:
    """Takes its ports when made. `note` is the file that remembers the old one; without it there is only one."""

    def __init__(self, listen: Callable[[int], socket.socket], wanted: int, note: Path | None) -> None:
        self.sockets: list[socket.socket] = []
        self.refusal: CompanionError | None = None
        """Why the wanted port could not be had, though the old one could."""
        self._note = note
        self._reached = _read(note) if note else None
        try:
            self.sockets.append(listen(wanted))
        except CompanionError as error:
            self.refusal = error
        if self._reached and self._reached != wanted:
            with suppress(CompanionError):
                self.sockets.append(listen(self._reached))
        if self.refusal and not self.sockets:
            raise self.refusal
        self.main: int = self.sockets[0].getsockname()[1]

    def moved_to(self, used: int) -> int | None:
        """For an admitted phone that came by that port: the one that it should use, if that is another."""
        if used != self.main:
            return self.main
        if self._note and used != self._reached:
            self._reached = used
            with suppress(OSError):
                write_atomically(self._note, json.dumps({"version": FORMAT_VERSION, "port": used}).encode())
        return None


def _read(note: Path) -> int | None:
    with suppress(OSError, ValueError, LookupError, TypeError):
        return int(parse(json.loads(note.read_bytes())["port"], int))
    return None
