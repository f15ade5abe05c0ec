"""Writes games, their events and their evidence pictures to SQLite. `history` reads them back."""

import json
import os
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from shutil import disk_usage

from companion.core.events import Event
from companion.core.match import Match
from companion.referee.base import GameResult
from companion.storage import database
from companion.storage.rows import EventRow, GameRow, SeatRow, Status, checksum_of, event_row, seat_rows

# The write-ahead log stays well under the reserve, so giving that up always makes room to empty the log.
_LOG_PAGES = 100
_RESERVE_BYTES = 1_000_000


def timestamp() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Journal:
    """Each method is one transaction, on disk when it returns. Failures are sqlite3's own errors."""

    def __init__(self, path: Path, *, picture_bytes: int) -> None:
        if not os.path.lexists(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            _begin_anew(path, last_ids=[])
        database.refuse_if_emptied(path)
        self._picture_bytes = picture_bytes
        self._db = sqlite3.connect(path, timeout=database.BUSY_SECONDS, check_same_thread=False)
        try:
            version = database.schema_version(self._db, path)
            # FULL survives a power cut.
            _configure(self._db, "journal_mode = WAL", "synchronous = FULL", f"wal_autocheckpoint = {_LOG_PAGES}")
            # SQLite opens a file that it cannot write without a word.
            self._db.executescript("BEGIN; DELETE FROM games WHERE id = 0; COMMIT")
            database.migrate(self._db, version)
            self._make_shrinkable()
        except BaseException:
            self._db.close()
            raise
        _keep_reserve(path)

    def close(self) -> None:
        self._db.close()

    def write(
        self,
        game_id: int | None,
        match: Match,
        events: Sequence[Event],
        outcome: GameResult,
        pictures: Mapping[int, Sequence[bytes]],
        started: str | None = None,
    ) -> int:
        """Add events to a game, or to a new one, with pictures by event number. Returns the game's id."""
        with self._db:
            if game_id is None:
                game_id = self._add_game()
            self._store("games", [self._game_row(game_id, match, events, outcome, started or timestamp())])
            self._store("events", (event_row(game_id, event) for event in events))
            self._store("seats", seat_rows(game_id, match, outcome))
            self._add_pictures(game_id, pictures)
        return game_id

    def put_away(self) -> None:
        """No game is left to resume."""
        with self._db:
            self._put_away()

    def delete(self, game_id: int) -> None:
        _delete(self._db, game_id)
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _make_shrinkable(self) -> None:
        """A journal of version 1 never gives space back. With no room to change that now, it still serves."""
        if not self._db.execute("PRAGMA auto_vacuum").fetchone()[0]:
            with suppress(sqlite3.OperationalError):
                self._db.executescript("PRAGMA auto_vacuum = FULL; VACUUM")
            self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _put_away(self) -> None:
        self._db.execute(
            "UPDATE games SET status = ? WHERE status = ? AND id = (SELECT max(id) FROM games)",
            (Status.PUT_AWAY.value, Status.PLAYING.value),
        )

    def _add_game(self) -> int:
        self._put_away()
        added = self._db.execute(
            "INSERT INTO games (game, players, rules, status, started) VALUES ('', '', '', '', '')"
        )
        assert added.lastrowid is not None
        return added.lastrowid

    def _game_row(
        self, game_id: int, match: Match, events: Sequence[Event], outcome: GameResult, started: str
    ) -> GameRow:
        last_seq = events[-1].seq if events else None
        if last_seq is None:
            (last_seq,) = self._db.execute("SELECT max(seq) FROM events WHERE game_id = ?", [game_id]).fetchone()
        status = Status.FINISHED if outcome.over else Status.PLAYING
        players, rules = json.dumps(match.players), json.dumps(dict(match.rules))
        return GameRow(game_id, match.game, players, rules, status.value, started, last_seq)

    def _store(self, table: str, rows: Iterable[GameRow | SeatRow | EventRow]) -> None:
        for row in rows:
            # REPLACE would delete a game's row first, and its events with it.
            columns, places = ", ".join(row._fields), ", ".join("?" * len(row))
            values = (*row[:-1], checksum_of(row))
            self._db.execute(
                f"INSERT INTO {table} VALUES ({places}) ON CONFLICT DO UPDATE SET ({columns}) = ({places})",
                values * 2,
            )

    def _add_pictures(self, game_id: int, pictures: Mapping[int, Sequence[bytes]]) -> None:
        rows = [(game_id, seq, len(jpeg), jpeg) for seq, jpegs in pictures.items() for jpeg in jpegs]
        if not rows:
            return
        self._db.executemany("INSERT INTO pictures (game_id, seq, bytes, jpeg) VALUES (?, ?, ?, ?)", rows)
        self._db.execute(
            """DELETE FROM pictures WHERE id <= (
                   SELECT max(id) FROM (SELECT id, sum(bytes) OVER (ORDER BY id DESC) AS newer FROM pictures)
                   WHERE newer > ?)""",
            (self._picture_bytes,),
        )


def delete_on_full_disk(path: Path, game_id: int) -> None:
    """In place, since a log of the change would need room. No `Journal` may be open."""
    _reserve_of(path).unlink(missing_ok=True)
    with closing(sqlite3.connect(path, timeout=database.BUSY_SECONDS)) as db:
        _configure(db, "locking_mode = EXCLUSIVE", "journal_mode = MEMORY")
        _delete(db, game_id)


def delete_every_game(path: Path) -> None:
    """Needs no room. No number is given out twice, since a phone may still show the old list."""
    last_ids = []
    with suppress(sqlite3.Error, OSError, UnicodeDecodeError, database.DamageError), database.reading(path) as db:
        last_ids = db.execute("SELECT name, seq FROM sqlite_sequence").fetchall()
    _reserve_of(path).unlink(missing_ok=True)
    database.remove(path)
    _begin_anew(path, last_ids)


def _begin_anew(path: Path, last_ids: Sequence[tuple[str, int]]) -> None:
    with database.creating(path) as db:
        db.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", last_ids)


def _configure(db: sqlite3.Connection, *pragmas: str) -> None:
    # secure_delete keeps deleted pictures of a home out of the file, and deleted games out of a salvage.
    for pragma in (*pragmas, "foreign_keys = ON", "secure_delete = ON"):
        db.execute(f"PRAGMA {pragma}")


def _delete(db: sqlite3.Connection, game_id: int) -> None:
    with db:
        db.execute("DELETE FROM games WHERE id = ?", (game_id,))


def _reserve_of(path: Path) -> Path:
    return path.with_suffix(".reserve")


def _keep_reserve(path: Path) -> None:
    """Only out of space to spare, so that it never takes the room that a deletion has just made."""
    with suppress(OSError):
        if not _reserve_of(path).exists() and disk_usage(path.parent).free > 2 * _RESERVE_BYTES:
            _reserve_of(path).write_bytes(bytes(_RESERVE_BYTES))
