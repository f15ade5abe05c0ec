"""Reads the journal. Every query has its own connection, so any thread may ask and none holds up play."""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from companion.core.events import Event, Json, standing
from companion.core.names import name_key
from companion.errors import CompanionError
from companion.games import game_named
from companion.phrases import phrase
from companion.storage.database import DamageError, damaged_file, is_damage, reading
from companion.storage.rows import (
    EventRow,
    GameRow,
    PastGame,
    SeatRow,
    Status,
    blaming,
    check_events,
    damaged_game,
    events_in,
    game_in,
)
from companion.storage.standings import tally

T = TypeVar("T")
PAGE_SIZE = 30
MAX_ID = 2**63 - 1


class History:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.met_damage = False
        """A query found the file itself damaged, and not merely one game in it."""

    def games(self, *, before: int = MAX_ID, limit: int = PAGE_SIZE) -> list[PastGame]:
        """Newest first. One that cannot be read is listed as damaged."""
        values = [max(0, min(before, MAX_ID)), limit]
        return self._read(lambda db: [_checked(db, row) for row in _game_rows(db, "id < ?", values)]) or []

    def game(self, game_id: int) -> PastGame:
        found = self.games(before=game_id + 1, limit=1)
        if not found or found[0].id != game_id:
            raise CompanionError(
                phrase("There is no game number {number}. Choose one from the history.", number=game_id)
            )
        return found[0]

    def latest(self, game_name: str) -> PastGame | None:
        """The newest that is neither practice nor damaged."""

        def find(db: sqlite3.Connection) -> PastGame | None:
            for row in _game_rows(db, "game = ?", [game_name, -1]):
                with suppress(DamageError):
                    if not (past := game_in(row, _seats(db, row.id))).match.is_practice:
                        return past
            return None

        return self._read(find)

    def record(self, game_id: int) -> list[Event]:
        """Every event, including those that were undone."""

        def fetch(db: sqlite3.Connection) -> list[tuple[GameRow, list[EventRow]]]:
            return [(row, _event_rows(db, game_id)) for row in _game_rows(db, "id = ?", [game_id, 1])]

        found = self._read(fetch)
        return events_in(*found[0]) if found else []

    def events(self, game_id: int) -> list[Json]:
        """The events that stand, each with the ids of its pictures."""
        pictures, record = self.picture_ids(game_id), self.record(game_id)
        with blaming(game_id):
            return [describe(event, pictures.get(event.first_seq, [])) for event in standing(record)]

    def picture_ids(self, game_id: int) -> dict[int, list[int]]:
        """By event number."""
        ids: dict[int, list[int]] = {}
        query = "SELECT seq, id FROM pictures WHERE game_id = ? ORDER BY id"
        for seq, picture_id in self._read(lambda db: db.execute(query, [game_id]).fetchall()) or []:
            ids.setdefault(seq, []).append(picture_id)
        return ids

    def picture(self, picture_id: int) -> bytes | None:
        query = "SELECT CAST(jpeg AS BLOB) FROM pictures WHERE id = ?"
        rows = self._read(lambda db: db.execute(query, [min(picture_id, MAX_ID)]).fetchall())
        return rows[0][0] if rows else None

    def standings(self) -> list[Json]:
        return self._read(lambda db: tally(_results(db))) or []

    def _read(self, query: Callable[[sqlite3.Connection], T]) -> T | None:
        """None if there is no journal yet."""
        if not os.path.lexists(self._path):
            return None
        try:
            with reading(self._path) as db:
                return query(db)
        except (sqlite3.Error, OSError, UnicodeDecodeError, DamageError) as error:
            if is_damage(error):
                self.met_damage = True
                raise damaged_file() from error
            raise CompanionError(
                phrase("Cannot read the history: {cause}. Run `companion doctor`.", cause=error)
            ) from error


def describe(event: Event, picture_ids: Sequence[int]) -> Json:
    """An event as the page gets it."""
    return {
        "seq": event.seq,
        "t": round(event.t, 3),
        "event": event.kind,
        "text": event.text,
        "data": dict(event.data),
        "call": event.call,
        "pictures": list(picture_ids),
    }


def _checked(db: sqlite3.Connection, row: GameRow) -> PastGame:
    try:
        check_events(row, _event_rows(db, row.id))
        return game_in(row, _seats(db, row.id))
    except DamageError:
        return damaged_game(row)


def _game_rows(db: sqlite3.Connection, condition: str, values: Sequence[object]) -> Iterator[GameRow]:
    """The last of the values is the limit."""
    rows = db.execute(f"SELECT * FROM games WHERE {condition} ORDER BY id DESC LIMIT ?", values)
    return (GameRow(*row) for row in rows)


def _seats(db: sqlite3.Connection, game_id: int) -> list[SeatRow]:
    return [
        SeatRow(*row) for row in db.execute("SELECT * FROM seats WHERE game_id = ? ORDER BY player", [game_id])
    ]


def _event_rows(db: sqlite3.Connection, game_id: int) -> list[EventRow]:
    return [EventRow(*row) for row in db.execute("SELECT * FROM events WHERE game_id = ? ORDER BY seq", [game_id])]


def _results(db: sqlite3.Connection) -> list[tuple[PastGame, Sequence[SeatRow]]]:
    """Oldest first, and without the games that count for nothing."""
    seats: dict[int, list[SeatRow]] = defaultdict(list)
    for seat in db.execute("SELECT * FROM seats ORDER BY game_id, player"):
        seats[seat[0]].append(SeatRow(*seat))
    results: list[tuple[PastGame, Sequence[SeatRow]]] = []
    for row in db.execute("SELECT * FROM games ORDER BY id"):
        with suppress(DamageError):
            results.append((game_in(GameRow(*row), seats[row[0]]), seats[row[0]]))
    repeats = _loaded_again(db, [past for past, _ in results])
    return [result for result in results if result[0].id not in repeats]


def _loaded_again(db: sqlite3.Connection, games: Sequence[PastGame]) -> set[int]:
    """The games that came from a text, and end as one that was played here, or loaded before, does."""
    namesakes: dict[object, list[int]] = defaultdict(list)
    for past in games:
        if past.status is Status.FINISHED and game_named(past.match.game).notation:
            namesakes[past.match.game, tuple(map(name_key, past.match.players)), past.winners].append(past.id)
    repeats = set()
    for ids in namesakes.values():
        loaded = dict.fromkeys(game_id for game_id in ids if _was_loaded(db, game_id))
        endings = {_ending(db, game_id) for game_id in ids if game_id not in loaded} if loaded else set()
        for game_id in loaded:
            if (ending := _ending(db, game_id)) in endings:
                repeats.add(game_id)
            endings.add(ending)
    return repeats


def _was_loaded(db: sqlite3.Connection, game_id: int) -> bool:
    """A text has no clock, so all of its moves are made at once."""
    query = "SELECT t FROM events WHERE game_id = ? AND kind IN ('move', 'game_over') ORDER BY seq LIMIT 1"
    return bool(db.execute(query, [game_id]).fetchone() == (0,))


def _ending(db: sqlite3.Connection, game_id: int) -> str:
    """How far play went, and where it ended. A text keeps that, whatever fouls and takebacks it leaves out."""
    with suppress(DamageError), blaming(game_id):
        (game,) = _game_rows(db, "id = ?", [game_id, 1])
        played = [
            event.data for event in standing(events_in(game, _event_rows(db, game_id))) if "ply" in event.data
        ]
        return repr((played[-1]["ply"], played[-1]["board"])) if played and played[-1]["ply"] else ""
    return f"damaged {game_id}"
