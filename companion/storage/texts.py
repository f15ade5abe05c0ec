"""Text as owners' editors save it."""

from pathlib import Path

from companion.errors import CompanionError
from companion.phrases import phrase

MAX_BYTES = 1_000_000


def encoding_of(content: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # A few names are too little for statistics. With no sample to judge, the first encoding that fits wins.
    match = from_bytes(content, steps=1, chunk_size=0, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    return match.encoding if match else None


def decode_text(content: bytes, called: str = "") -> str:
    """UTF-8, UTF-16 or Windows-1252, with plain line ends and no byte-order mark."""
    called = called or phrase("That file")
    if len(content) > MAX_BYTES:
        raise too_long(called)
    encoding = encoding_of(content)
    if encoding is None:
        raise CompanionError(phrase("{file} is not plain text. Save it again as UTF-8.", file=called))
    return content.decode(encoding).removeprefix("\N{BYTE ORDER MARK}").replace("\r\n", "\n").replace("\r", "\n")


def load_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode_text(file.read(MAX_BYTES + 1), str(path))
    except OSError as error:
        raise CompanionError(
            phrase("Cannot read {file}: {cause}. Check its name and permissions.", file=path, cause=error.strerror)
        ) from error


def too_long(called: str) -> CompanionError:
    return CompanionError(
        phrase(
            "{file} is over the limit of {most} MB for a text. Choose another file.",
            file=called,
            most=MAX_BYTES // 10**6,
        )
    )
