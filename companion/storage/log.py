"""The service's log, in the data folder: systemd's own is lost at a reboot, and no phone can reach it."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler

from companion.errors import CompanionError
from companion.storage.paths import Home

MAX_FILE_BYTES = 500_000
"""There are two files: the one being written, and the one before it."""
_SIGN_IN = re.compile(r"(?<=://)\S*@")


class _LogFile(RotatingFileHandler):
    def format(self, record: logging.LogRecord) -> str:
        # A library's error may quote a camera's address.
        return _SIGN_IN.sub("", super().format(record))

    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        """A full or read-only disk has a warning of its own."""


@contextmanager
def keeping_log(home: Home) -> Iterator[None]:
    file = _LogFile(
        home.log, maxBytes=MAX_FILE_BYTES, backupCount=1, encoding="utf-8", errors="replace", delay=True
    )
    file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.root.addHandler(file)
    try:
        yield
    except Exception as error:
        if not isinstance(error, CompanionError):
            logging.getLogger("companion").exception("Stopped by an unexpected error")
        raise
    finally:
        logging.root.removeHandler(file)
        with suppress(OSError):
            file.close()


def read_log(home: Home) -> bytes:
    """Oldest first."""
    parts = []
    for path in (home.log.with_name(f"{home.log.name}.1"), home.log):
        with suppress(OSError), path.open("rb") as file:
            parts.append(file.read(2 * MAX_FILE_BYTES))
    return b"".join(parts)
