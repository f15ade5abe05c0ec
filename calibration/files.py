"""Writing a file so that a power cut leaves either the old one or the new one, and nothing else."""

import glob
import os
from contextlib import suppress
from pathlib import Path

_TAG_BYTES = 6
_ANY_TAG = "[0-9a-f]" * 2 * _TAG_BYTES


def write_atomically(path: Path, content: bytes, *, mode: int = 0o666) -> None:
    """The umask narrows `mode`, so that the service and its owner can share files through a group."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for left_over in path.parent.glob(f".{glob.escape(path.name)}.{_ANY_TAG}"):
        with suppress(OSError):
            left_over.unlink()
    draft = path.with_name(f".{path.name}.{os.urandom(_TAG_BYTES).hex()}")
    try:
        _write_draft(draft, content, mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    if os.name == "posix":
        # The rename itself is durable only once its folder is synced.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _write_draft(draft: Path, content: bytes, mode: int) -> None:
    """Where the disk allows, as Linux's own do, the file has no name until it is whole."""
    try:
        handle, named = os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, mode), False
    except (AttributeError, OSError):
        handle, named = os.open(draft, os.O_CREAT | os.O_EXCL | os.O_WRONLY, mode), True
    with os.fdopen(handle, "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(handle)
        if not named:
            # The path is absolute, so `src_dir_fd` only makes Python choose the call that follows the link.
            os.link(f"/proc/self/fd/{handle}", draft, src_dir_fd=handle)
