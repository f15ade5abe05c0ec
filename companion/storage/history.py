"""Reads the journal. Every query has its own connection, so any thread may ask and none holds up play."""

import json
import os
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from calibration.schema import json_fields, parse
from companion.core.events import Event, Json, standing
from companion.core.match import Match
from companion.errors import CompanionError
from companion.storage.journal import Status, schema_version

PAGE_SIZE = 30
MAX_ID = 2**63 - 1


@json_fields("id", "match.game", "match.players", "match.rules", "status", "started", "winners")
@dataclass(frozen=True)
class PastGame:
    id: int
    match: Match
    status: Status
    started: str
    """Wall-clock UTC, for show only: a Pi's clock can be wrong, so games are ordered by id."""
    winners: tuple[int, ...]


class History:
    def __init__(self, path: Path) -> None:
        self._path = path

    def games(self, *, before: int = MAX_ID, limit: int = PAGE_SIZE) -> list[PastGame]:
        """Newest first."""
        return self._games("id < ?", [max(0, min(before, MAX_ID))], limit)

    def game(self, game_id: int) -> PastGame:
        found = self._games("id = ?", [game_id], 1) if 0 < game_id <= MAX_ID else []
        if not found:
            raise CompanionError(f"There is no game number {game_id}. Choose one from the history.")
        return found[0]

    def latest(self, game_name: str) -> PastGame | None:
        return next(iter(self._games("game = ?", [game_name], 1)), None)

    def record(self, game_id: int) -> list[Event]:
        """Every event, including those that were undone."""
        rows = self._rows(
            "SELECT t, kind, text, data, call, seq FROM events WHERE game_id = ? ORDER BY seq", [game_id]
        )
        return [
            Event(t, kind, text, _decode(data, Json), call=bool(call), seq=seq)
            for t, kind, text, data, call, seq in rows
        ]

    def events(self, game_id: int) -> list[Json]:
        """The events that stand, each with the ids of its pictures."""
        pictures = self.picture_ids(game_id)
        return [describe(event, pictures.get(event.seq, [])) for event in standing(self.record(game_id))]

    def picture_ids(self, game_id: int) -> dict[int, list[int]]:
        """By event number."""
        ids: dict[int, list[int]] = {}
        for seq, picture_id in self._rows("SELECT seq, id FROM pictures WHERE game_id = ? ORDER BY id", [game_id]):
            ids.setdefault(seq, []).append(picture_id)
        return ids

    def picture(self, picture_id: int) -> bytes | None:
        rows = self._rows("SELECT jpeg FROM pictures WHERE id = ?", [min(picture_id, MAX_ID)])
        return rows[0][0] if rows else None

    def standings(self) -> list[Json]:
        """One row for each game and name. Times count from unfinished games too; wins do not."""
        rows = self._rows(
            """SELECT game, name, sum(status = ?) AS played, sum(won) AS won, sum(timed_turns) AS timed,
                      round(sum(total_seconds) / sum(timed_turns), 1), round(min(best_seconds), 1)
               FROM seats JOIN games ON games.id = game_id
               GROUP BY game, name COLLATE NOCASE HAVING played OR timed ORDER BY game, won DESC, played, name""",
            [Status.FINISHED.value],
        )
        fields = ("game", "name", "played", "won", "timed_turns", "mean_seconds", "best_seconds")
        return [dict(zip(fields, row, strict=True)) for row in rows]

    def _games(self, condition: str, values: Sequence[object], limit: int) -> list[PastGame]:
        rows = self._rows(
            f"""SELECT id, game, players, rules, status, started,
                       (SELECT json_group_array(player) FROM seats WHERE game_id = id AND won)
                FROM games WHERE {condition} ORDER BY id DESC LIMIT ?""",
            [*values, limit],
        )
        games = []
        for number, game, players, rules, status, started, won in rows:
            match = Match(game, _decode(players, tuple[str, ...]), _decode(rules, Json))
            games.append(PastGame(number, match, Status(status), started, _decode(won, tuple[int, ...])))
        return games

    def _rows(self, query: str, values: Sequence[object]) -> list[Any]:
        if not os.path.lexists(self._path):
            return []
        try:
            with closing(
                sqlite3.connect(f"{self._path.absolute().as_uri()}?mode=ro", uri=True, timeout=0.5)
            ) as db:
                return db.execute(query, values).fetchall() if schema_version(db, self._path) else []
        except sqlite3.Error as error:
            raise CompanionError(f"Cannot read the history: {error}. Run `companion doctor`.") from error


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


def _decode(stored: str, kind: object) -> Any:
    try:
        return parse(json.loads(stored), kind)
    except ValueError as error:
        raise CompanionError("A stored game is damaged. Delete it from the history.") from error
