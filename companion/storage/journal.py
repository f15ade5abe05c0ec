"""Writes games, their events and their evidence pictures to SQLite. `history` reads them back."""

import json
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing
from enum import StrEnum
from itertools import count
from pathlib import Path

from companion.core.events import Event
from companion.core.match import Match
from companion.errors import CompanionError
from companion.referee.base import GameResult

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
)
SCHEMA_VERSION = len(_MIGRATIONS)


class Status(StrEnum):
    PLAYING = "playing"
    FINISHED = "finished"
    PUT_AWAY = "put_away"


def schema_version(db: sqlite3.Connection, path: Path) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > SCHEMA_VERSION:
        raise CompanionError(f"{path} was written by a newer companion. Upgrade this one to use it.")
    return version


def is_damage(error: Exception) -> bool:
    """As opposed to a full, read-only or busy disk, which may pass."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_sound(path: Path) -> bool:
    """Reads the whole file, so it belongs off the loop's thread. Only proven damage is a no."""
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as db:
            return bool(db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
    except sqlite3.Error as error:
        return not is_damage(error)


def set_aside(path: Path) -> Path:
    """Rename a damaged journal, with its write-ahead log, to a name that nothing else has."""
    aside = next(name for n in count(1) if not (name := path.with_stem(f"{path.stem}-damaged-{n}")).exists())
    for ending in ("-wal", "-shm", ""):
        if (part := Path(f"{path}{ending}")).exists():
            part.rename(f"{aside}{ending}")
    return aside


class Journal:
    """Each method is one transaction, on disk when it returns. Failures are sqlite3's own errors."""

    def __init__(self, path: Path, *, picture_bytes: int) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._picture_bytes = picture_bytes
        self._db = sqlite3.connect(path, timeout=0.5, check_same_thread=False)
        try:
            version = schema_version(self._db, path)
            # FULL survives a power cut; secure_delete keeps deleted pictures of a home out of the file.
            for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
                self._db.execute(f"PRAGMA {pragma}")
            for reached, script in enumerate(_MIGRATIONS[version:], version + 1):
                self._db.executescript(f"BEGIN; {script} PRAGMA user_version = {reached}; COMMIT;")
        except BaseException:
            self._db.close()
            raise

    def close(self) -> None:
        self._db.close()

    def write(
        self,
        game_id: int | None,
        match: Match,
        events: Sequence[Event],
        outcome: GameResult,
        pictures: Mapping[int, Sequence[bytes]],
    ) -> int:
        """Add events to a game, or to a new one, with pictures by event number. Returns the game's id."""
        with self._db:
            if game_id is None:
                game_id = self._add_game(match)
            status = Status.FINISHED if outcome.over else Status.PLAYING
            self._db.execute(
                "UPDATE games SET status = ?, game = ?, rules = ? WHERE id = ?",
                (status.value, match.game, json.dumps(dict(match.rules)), game_id),
            )
            self._db.executemany(
                "INSERT OR REPLACE INTO events VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(game_id, e.seq, e.t, e.kind, e.text, json.dumps(dict(e.data)), e.call) for e in events],
            )
            self._write_seats(game_id, match, outcome)
            self._add_pictures(game_id, pictures)
        return game_id

    def put_away(self) -> None:
        """No game is left to resume."""
        with self._db:
            self._put_away()

    def delete(self, game_id: int | None) -> None:
        """One game, or with None every game."""
        with self._db:
            if game_id is None:
                self._db.execute("DELETE FROM games")
            else:
                self._db.execute("DELETE FROM games WHERE id = ?", (game_id,))
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _put_away(self) -> None:
        self._db.execute(
            "UPDATE games SET status = ? WHERE status = ? AND id = (SELECT max(id) FROM games)",
            (Status.PUT_AWAY.value, Status.PLAYING.value),
        )

    def _add_game(self, match: Match) -> int:
        self._put_away()
        added = self._db.execute(
            "INSERT INTO games (game, players, rules, status) VALUES (?, ?, ?, ?)",
            (match.game, json.dumps(match.players), json.dumps(dict(match.rules)), Status.PLAYING.value),
        )
        assert added.lastrowid is not None
        return added.lastrowid

    def _write_seats(self, game_id: int, match: Match, outcome: GameResult) -> None:
        for player, name in enumerate(match.players, 1):
            times = outcome.times.get(player, ())
            self._db.execute(
                "INSERT OR REPLACE INTO seats VALUES (?, ?, ?, ?, ?, ?, ?)",
                (
                    game_id,
                    player,
                    name,
                    player in outcome.winners,
                    len(times),
                    sum(times),
                    min(times, default=None),
                ),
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
