"""The journal's SQLite file: its tables, their checksums, and the ways to open it."""

import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from companion.errors import CompanionError
from companion.phrases import phrase

PAGE_BYTES = 4096
BUSY_SECONDS = 0.5
FILE_ENDINGS = ("-wal", "-shm", "-journal", "")
"""SQLite keeps a database in several files. They are moved in this order."""

# Entry n takes a journal from schema version n to n + 1. Released entries never change.
_MIGRATIONS = (
    """
    CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        game TEXT NOT NULL,
        players TEXT NOT NULL,
        rules TEXT NOT NULL,
        status TEXT NOT NULL,
        started TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))
    );
    CREATE INDEX games_by_game ON games (game, id);
    CREATE TABLE events (
        game_id INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        seq INTEGER NOT NULL,
        t REAL NOT NULL,
        kind TEXT NOT NULL,
        text TEXT NOT NULL,
        data TEXT NOT NULL,
        call INTEGER NOT NULL,
        PRIMARY KEY (game_id, seq)
    ) WITHOUT ROWID;
    CREATE TABLE seats (
        game_id INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        player INTEGER NOT NULL,
        name TEXT NOT NULL,
        won INTEGER NOT NULL,
        timed_turns INTEGER NOT NULL,
        total_seconds REAL NOT NULL,
        best_seconds REAL,
        PRIMARY KEY (game_id, player)
    ) WITHOUT ROWID;
    CREATE TABLE pictures (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        game_id INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        seq INTEGER NOT NULL,
        bytes INTEGER NOT NULL,
        jpeg BLOB NOT NULL
    );
    CREATE INDEX pictures_by_game ON pictures (game_id, seq);
    CREATE INDEX pictures_by_age ON pictures (id, bytes);
    """,
    # `crc` is the checksum of a row's other values, but for a game's `status`. Rows of version 1 have none.
    """
    ALTER TABLE games ADD COLUMN last_seq INTEGER;
    ALTER TABLE games ADD COLUMN crc INTEGER;
    ALTER TABLE events ADD COLUMN phrase TEXT;
    ALTER TABLE events ADD COLUMN crc INTEGER;
    ALTER TABLE seats ADD COLUMN crc INTEGER;
    UPDATE games SET last_seq = (SELECT coalesce(max(seq), 0) FROM events WHERE game_id = games.id);
    """,
)
SCHEMA_VERSION = len(_MIGRATIONS)
_HIGHEST_PLAUSIBLE_VERSION = 100


class DamageError(CompanionError):
    """Something stored is not as it was written."""


def checksum(*values: object) -> int:
    # SQLite may give 2.0 back as 2.
    return zlib.crc32(
        ascii([value + 0.0 if isinstance(value, int | float) else value for value in values]).encode()
    )


def is_damage(error: BaseException) -> bool:
    """As opposed to a full, read-only or busy disk, which may pass."""
    codes = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
    # SQLite's message about a damaged name may not be UTF-8.
    return isinstance(error, DamageError | UnicodeDecodeError) or _code(error) in codes


def is_full(error: BaseException) -> bool:
    no_room_for_index = getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_IOERR_SHMSIZE
    return no_room_for_index or _code(error) == sqlite3.SQLITE_FULL


def schema_version(db: sqlite3.Connection, path: Path) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if SCHEMA_VERSION < version <= _HIGHEST_PLAUSIBLE_VERSION:
        raise CompanionError(
            phrase("{file} was written by a newer companion. Upgrade this one to use it.", file=path)
        )
    if not (0 < version <= SCHEMA_VERSION and schema_of(db) >= expected_schema(version)):
        raise damaged_file()
    return version


def schema_of(db: sqlite3.Connection) -> frozenset[str]:
    rows = db.execute("SELECT CAST(sql AS BLOB) FROM sqlite_master WHERE sql NOT NULL")
    return frozenset("".join(sql.decode(errors="replace").split()) for (sql,) in rows)


@cache
def expected_schema(version: int) -> frozenset[str]:
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript("".join(_MIGRATIONS[:version]))
        return schema_of(db)


def migrate(db: sqlite3.Connection, version: int) -> None:
    for reached, script in enumerate(_MIGRATIONS[version:], version + 1):
        db.executescript(f"BEGIN; {script} PRAGMA user_version = {reached}; COMMIT;")


def files_of(path: Path) -> list[Path]:
    return [Path(f"{path}{ending}") for ending in FILE_ENDINGS]


def remove(path: Path) -> None:
    for file in reversed(files_of(path)):
        file.unlink(missing_ok=True)


@contextmanager
def creating(path: Path) -> Iterator[sqlite3.Connection]:
    """A new journal, which appears at `path` whole or not at all. So an empty file there is always damage."""
    draft = path.with_name(f".{path.name}.draft")
    remove(draft)
    try:
        # SQLite would ignore the umask, through which the service and its owner share their files.
        draft.touch()
        with closing(sqlite3.connect(draft)) as db:
            # With auto_vacuum, deleting a game gives its space back to the disk.
            for pragma in (f"page_size = {PAGE_BYTES}", "auto_vacuum = FULL", "synchronous = OFF"):
                db.execute(f"PRAGMA {pragma}")
            db.executescript(f"BEGIN; {''.join(_MIGRATIONS)} PRAGMA user_version = {SCHEMA_VERSION}; COMMIT;")
            yield db
            db.commit()
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        remove(path)
        draft.replace(path)
    finally:
        remove(draft)


def refuse_if_emptied(path: Path) -> None:
    """SQLite would take the file for a new one, and throw its write-ahead log away."""
    if path.stat().st_size < PAGE_BYTES:
        raise damaged_file()


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One steady view of the journal, also on a full or read-only disk."""
    refuse_if_emptied(path)
    try:
        db = _read_only(path, "mode=ro")
    except sqlite3.OperationalError as error:
        if _code(error) not in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY):
            raise
        # The file through which readers and the writer take turns cannot be made, so there is no writer.
        if os.path.lexists(f"{path}-wal"):
            db = _read_only(path, "mode=ro&vfs=unix-none", locking="EXCLUSIVE")
        else:
            db = _read_only(path, "immutable=1")
    with closing(db):
        yield db


def _read_only(path: Path, options: str, locking: str = "NORMAL") -> sqlite3.Connection:
    db = sqlite3.connect(f"{path.absolute().as_uri()}?{options}", uri=True, timeout=BUSY_SECONDS)
    try:
        db.text_factory = lambda stored: stored.decode(errors="replace")
        db.execute(f"PRAGMA locking_mode = {locking}")
        db.execute("BEGIN")
        schema_version(db, path)
    except BaseException:
        db.close()
        raise
    return db


def _code(error: BaseException) -> int:
    code: int = getattr(error, "sqlite_errorcode", 0)
    return code & 0xFF


def damaged_file() -> DamageError:
    return DamageError(
        phrase("The history is damaged. A running table mends it by itself: try again in a minute.")
    )
