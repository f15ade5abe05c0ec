"""Reads the rows of a SQLite file page by page, trusting no link between pages.

SQLite itself gives up on everything below a damaged page, and Python's build lacks its recovery extension.
The layout is that of SQLite's "Database File Format".
"""

import struct
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from companion.storage.database import PAGE_BYTES

_INDEX_BRANCH, _INDEX_LEAF, _TABLE_LEAF = 2, 10, 13
_LOG_HEADER, _FRAME_HEADER = 32, 24
_MAX_ROW_BYTES = 5_000_000
_MOST_IN_TABLE_CELL = PAGE_BYTES - 35
_MOST_IN_INDEX_CELL = (PAGE_BYTES - 12) * 64 // 255 - 23
_LEAST_IN_CELL = (PAGE_BYTES - 12) * 32 // 255 - 23
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
_FLOAT, _FIRST_BLOB = 7, 12


class Pages:
    def __init__(self, file: BinaryIO, log: BinaryIO) -> None:
        self._file, self._log = file, log
        self._count = -(-file.seek(0, 2) // PAGE_BYTES)
        self._in_log: dict[int, int] = {}
        self._index_log()

    def rows(self, *, with_rowid: bool) -> Iterator[list[Any]]:
        """Of tables that have rowids, each with its rowid first; or else of the other tables and the indexes."""
        kinds = (_TABLE_LEAF,) if with_rowid else (_INDEX_LEAF, _INDEX_BRANCH)
        # The first page holds only the schema.
        for number in range(2, self._count + 1):
            page = self._page(number)
            if page[0] not in kinds:
                continue
            start = 12 if page[0] == _INDEX_BRANCH else 8
            cells = min(int.from_bytes(page[3:5]), (PAGE_BYTES - start) // 2)
            for at in struct.unpack_from(f">{cells}H", page, start):
                with suppress(ValueError, IndexError, struct.error):
                    yield self._cell(page, at)

    def _index_log(self) -> None:
        """A page's newest copy is in the write-ahead log, if a whole transaction put it there."""
        salt, at, uncommitted = self._log.read(_LOG_HEADER)[16:24], _LOG_HEADER, {}
        most = self._count
        while len(frame := self._log.read(_FRAME_HEADER + PAGE_BYTES)) == _FRAME_HEADER + PAGE_BYTES:
            if frame[8:16] != salt:
                break
            number, pages_after_commit = struct.unpack_from(">II", frame)
            uncommitted[number] = at + _FRAME_HEADER
            at, most = at + len(frame), most + 1
            if pages_after_commit:
                self._in_log |= uncommitted
                self._count, uncommitted = min(pages_after_commit, max(most, *self._in_log), 2**22), {}

    def _page(self, number: int) -> bytes:
        source = self._log if number in self._in_log else self._file
        try:
            source.seek(self._in_log.get(number, (number - 1) * PAGE_BYTES))
            return source.read(PAGE_BYTES).ljust(PAGE_BYTES, b"\0")
        except OSError:
            # A worn card may refuse one block and still give the others.
            return bytes(PAGE_BYTES)

    def _cell(self, page: bytes, at: int) -> list[Any]:
        size, at = _varint(page, at + 4 if page[0] == _INDEX_BRANCH else at)
        if page[0] != _TABLE_LEAF:
            return _values(self._payload(page, at, size, _MOST_IN_INDEX_CELL))
        rowid, at = _varint(page, at)
        return [rowid, *_values(self._payload(page, at, size, _MOST_IN_TABLE_CELL))]

    def _payload(self, page: bytes, at: int, size: int, most: int) -> bytes:
        if size <= most:
            return page[at : at + size]
        local = _LEAST_IN_CELL + (size - _LEAST_IN_CELL) % (PAGE_BYTES - 4)
        local = local if local <= most else _LEAST_IN_CELL
        payload, following = bytearray(page[at : at + local]), int.from_bytes(page[at + local : at + local + 4])
        while len(payload) < size:
            if size > _MAX_ROW_BYTES or not 1 < following <= self._count:
                raise ValueError("the chain of overflow pages is broken")
            overflow = self._page(following)
            payload += overflow[4:]
            following = int.from_bytes(overflow[:4])
        return bytes(payload[:size])


@contextmanager
def pages_of(path: Path) -> Iterator[Pages]:
    """Closing the file drops this process's SQLite locks on it, so no writer may be open here."""
    log_path = Path(f"{path}-wal")
    with ExitStack() as stack:
        log = stack.enter_context(log_path.open("rb")) if log_path.exists() else BytesIO()
        yield Pages(stack.enter_context(path.open("rb")), log)


def _varint(content: bytes, at: int) -> tuple[int, int]:
    """Eight bytes are more than any number in a journal needs."""
    number = 0
    for index in range(at, at + 8):
        number = number << 7 | content[index] & 0x7F
        if content[index] < 0x80:
            return number, index + 1
    raise ValueError("too long a number")


def _values(record: bytes) -> list[Any]:
    values: list[Any] = []
    header_end, in_header = _varint(record, 0)
    at = header_end
    while in_header < header_end:
        kind, in_header = _varint(record, in_header)
        if kind >= _FIRST_BLOB:
            content = record[at : (at := at + (kind - _FIRST_BLOB) // 2)]
            values.append(content.decode() if kind % 2 else content)
        elif kind in _INTEGER_BYTES:
            values.append(int.from_bytes(record[at : (at := at + _INTEGER_BYTES[kind])], signed=True))
        elif kind == _FLOAT:
            values += struct.unpack(">d", record[at : (at := at + 8)])
        elif kind in _CONSTANTS:
            values.append(_CONSTANTS[kind])
        else:
            raise ValueError("no such kind of value")
    if at != len(record):
        raise ValueError("the values do not fill the record")
    return values
