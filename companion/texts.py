"""Text files as owners' editors save them."""

import codecs
from pathlib import Path

from companion.errors import CompanionError

MAX_BYTES = 1_000_000


def load_text(path: Path) -> str:
    """UTF-8 or UTF-16, with or without a byte-order mark, with plain line ends."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise CompanionError(f"Cannot read {path}: {error.strerror}. Check its name and permissions.") from error
    if len(content) > MAX_BYTES:
        raise CompanionError(
            f"{path} is over the limit of {MAX_BYTES // 10**6} MB for a text. Choose another file."
        )
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = content.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise CompanionError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n")
