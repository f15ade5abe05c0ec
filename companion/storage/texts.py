"""Text as owners' editors save it."""

from pathlib import Path

from companion.errors import CompanionError

MAX_BYTES = 1_000_000


def encoding_of(content: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # A few names are too little for statistics. With no sample to judge, the first encoding that fits wins.
    match = from_bytes(content, steps=1, chunk_size=0, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    return match.encoding if match else None


def decode_text(content: bytes, called: str = "That file") -> str:
    """UTF-8, UTF-16 or Windows-1252, with plain line ends and no byte-order mark."""
    if len(content) > MAX_BYTES:
        raise CompanionError(
            f"{called} is over the limit of {MAX_BYTES // 10**6} MB for a text. Choose another file."
        )
    encoding = encoding_of(content)
    if encoding is None:
        raise CompanionError(f"{called} is not plain text. Save it again as UTF-8.")
    return content.decode(encoding).removeprefix("\N{BYTE ORDER MARK}").replace("\r\n", "\n").replace("\r", "\n")


def load_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode_text(file.read(MAX_BYTES + 1), str(path))
    except OSError as error:
        raise CompanionError(f"Cannot read {path}: {error.strerror}. Check its name and permissions.") from error
