"""Games, seats and events as rows of the journal, and back. Whatever does not check out raises DamageError."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from calibration.schema import json_fields, parse
from companion.core.events import Event, Json
from companion.core.match import Match
from companion.errors import CompanionError
from companion.games import GAME_NAMES, game_named
from companion.phrases import Phrase, from_stored, phrase, to_stored
from companion.referee.base import GameResult
from companion.storage.database import DamageError, checksum


class Status(StrEnum):
    PLAYING = "playing"
    FINISHED = "finished"
    PUT_AWAY = "put_away"
    DAMAGED = "damaged"


# The fields with defaults are those that a journal of version 1 lacks.
class GameRow(NamedTuple):
    id: int
    game: str
    players: str
    rules: str
    status: str
    started: str
    last_seq: int | None = None
    crc: int | None = None


class SeatRow(NamedTuple):
    game_id: int
    player: int
    name: str
    won: int
    timed_turns: int
    total_seconds: float
    best_seconds: float | None
    crc: int | None = None


class EventRow(NamedTuple):
    game_id: int
    seq: int
    t: float
    kind: str
    text: str
    data: str
    call: int
    phrase: str | None = None
    crc: int | None = None


@json_fields("id", "match.game", "match.players", "match.rules", "status", "started", "winners")
@dataclass(frozen=True)
class PastGame:
    id: int
    match: Match
    status: Status
    started: str
    """Wall-clock UTC, for show only: a Pi's clock can be wrong, so games are ordered by id."""
    winners: tuple[int, ...]

    @property
    def date(self) -> str:
        """In the table's time zone."""
        return _local_date(self.started) if self.started else ""


def checksum_of(row: GameRow | SeatRow | EventRow) -> int:
    return checksum(*(row._replace(status="") if isinstance(row, GameRow) else row)[:-1])


def is_intact(row: GameRow | SeatRow | EventRow) -> bool:
    return row.crc is None or row.crc == checksum_of(row)


def event_row(game_id: int, event: Event) -> EventRow:
    stored = None
    if isinstance(event.text, Phrase):
        stored = json.dumps({key: value for key, value in to_stored(event.text).items() if key != "text"})
    data = json.dumps(dict(event.data))
    return EventRow(game_id, event.seq, event.t, event.kind, event.text, data, event.call, stored)


def seat_rows(game_id: int, match: Match, outcome: GameResult) -> Iterator[SeatRow]:
    for player, name in enumerate(match.players, 1):
        times = outcome.times.get(player, ())
        won = player in outcome.winners
        yield SeatRow(game_id, player, name, won, len(times), sum(times), min(times, default=None))


def game_in(row: GameRow, seats: Sequence[SeatRow]) -> PastGame:
    with blaming(row.id):
        match, names = _match_in(row.game, row.players, row.rules)
        status = Status(row.status)
        _local_date(row.started)
        _require(status is not Status.DAMAGED and is_intact(row) and all(map(_is_sound_seat, seats)))
        _require([(seat.player, seat.name) for seat in seats] == list(enumerate(names, 1)))
        return PastGame(row.id, match, status, row.started, tuple(seat.player for seat in seats if seat.won))


def damaged_game(row: GameRow) -> PastGame:
    """With as much as still helps an owner to tell which game it was."""
    past = PastGame(row.id, Match(row.game if row.game in GAME_NAMES else "", (), {}), Status.DAMAGED, "", ())
    try:
        _local_date(row.started)
    except (ValueError, TypeError, OverflowError):
        return past
    return replace(past, started=row.started)


def events_in(game: GameRow, rows: Sequence[EventRow]) -> list[Event]:
    check_events(game, rows)
    with blaming(game.id):
        return [_event_in(row) for row in rows]


def check_events(game: GameRow, rows: Sequence[EventRow]) -> None:
    """Much quicker than reading them."""
    with blaming(game.id):
        _require([row.seq for row in rows] == list(range(1, len(rows) + 1)) and game.last_seq in (None, len(rows)))
        for row in rows:
            _require(is_intact(row))
            if row.crc is None:
                _event_in(row)


@contextmanager
def blaming(game_id: int) -> Iterator[None]:
    """For work that can fail only if what was stored is damaged."""
    try:
        yield
    except (CompanionError, ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        raise DamageError(
            phrase("Game {number} is damaged. Delete it from the history.", number=game_id)
        ) from error


def _event_in(row: EventRow) -> Event:
    text = parse(row.text, str)
    if row.phrase:
        text = from_stored({**json.loads(row.phrase), "text": text})
    t, kind, data = parse(row.t, float), parse(row.kind, str), json.loads(row.data)
    _require(isinstance(data, dict))
    return Event(t, kind, text, data, call=bool(row.call), seq=row.seq)


@lru_cache(maxsize=256)
def _match_in(game_name: str, players: str, rules: str) -> tuple[Match, tuple[str, ...]]:
    """The match, and its names as they were stored."""
    game, names, values = game_named(game_name), json.loads(players), parse(json.loads(rules), Json)
    game.stored_match(parse(names, tuple[str, ...]), values)
    return Match(game.name, tuple(map(game.shown_name, names)), values), tuple(names)


def _is_sound_seat(seat: SeatRow) -> bool:
    timed = seat.timed_turns > 0 and seat.total_seconds >= 0 and isinstance(seat.best_seconds, int | float)
    untimed = (seat.timed_turns, seat.total_seconds, seat.best_seconds) == (0, 0, None)
    return is_intact(seat) and seat.won in (0, 1) and (timed or untimed)


def _local_date(started: str) -> str:
    return datetime.fromisoformat(started).astimezone().date().isoformat()


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("not as it was written")
