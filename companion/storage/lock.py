"""Keeps two tables out of one data folder."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from companion.errors import CompanionError
from companion.storage.paths import Home

_MOST_SHOWN = 80


@contextmanager
def sole_use(home: Home) -> Iterator[None]:
    """The lock is on the folder itself, so it works on a full or read-only disk, and ends with the process."""
    with ExitStack() as stack:
        # A folder that cannot be opened holds nothing to mix up, and play must go on without one.
        with suppress(OSError):
            home.folder.mkdir(parents=True, exist_ok=True)
            if sys.platform != "win32":
                folder = os.open(home.folder, os.O_RDONLY)
                stack.callback(os.close, folder)
                _lock(folder, home)
                stack.enter_context(_signed(home))
        yield


def _lock(folder: int, home: Home) -> None:
    import fcntl

    try:
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        other = ""
        with suppress(OSError):
            other = home.user_note.read_text(errors="replace")[:_MOST_SHOWN]
        raise CompanionError(
            f"{other or 'Another companion'} is already using {home.folder}. Stop that one first "
            "(the service stops with `sudo systemctl stop companion`), or set COMPANION_HOME to another folder."
        ) from None


@contextmanager
def _signed(home: Home) -> Iterator[None]:
    command = " ".join(["companion", *(word for word in sys.argv[1:2] if word.isalpha())])
    home.user_note.unlink(missing_ok=True)
    home.user_note.write_text(f"`{command}` (process {os.getpid()})")
    try:
        yield
    finally:
        with suppress(OSError):
            home.user_note.unlink()
