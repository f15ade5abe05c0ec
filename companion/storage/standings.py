"""Adds up wins and times, for each person in each division of each game."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from companion.core.events import Json
from companion.core.names import name_key
from companion.games import game_named
from companion.games.game import Division
from companion.storage.rows import PastGame, SeatRow, Status


@dataclass
class _Totals:
    game: str
    division: Division
    name: str = ""
    played: int = 0
    won: int = 0
    timed: list[SeatRow] = field(default_factory=list)

    def add(self, past: PastGame, seat: SeatRow) -> None:
        self.name = seat.name
        if past.status is Status.FINISHED and not past.match.is_practice:
            self.played += 1
            self.won += seat.won
        if seat.timed_turns:
            self.timed.append(seat)

    def as_json(self) -> Json:
        turns = sum(seat.timed_turns for seat in self.timed)
        return {
            "game": self.game,
            "name": self.name,
            "played": self.played,
            "won": self.won,
            "timed_turns": turns,
            "mean_seconds": round(sum(seat.total_seconds for seat in self.timed) / turns, 1) if turns else None,
            "best_seconds": round(min(seat.best_seconds or 0.0 for seat in self.timed), 1) if turns else None,
            "division": self.division.name,
            "division_title": self.division.title,
        }


def tally(results: Iterable[tuple[PastGame, Sequence[SeatRow]]]) -> list[Json]:
    """Given the oldest game first, so that a name is spelt as it last was. Times count from every game."""

    @cache
    def person(game: str, name: str) -> str | None:
        return name_key(name) if game_named(game).is_person(name) else None

    totals: dict[tuple[str, str, str], _Totals] = {}
    for past, seats in results:
        game = past.match.game
        division = game_named(game).division(past.match)
        for seat in seats:
            if seat.player != division.table_seat and (key := person(game, seat.name)):
                totals.setdefault((game, division.name, key), _Totals(game, division)).add(past, seat)
    ranked = sorted(totals.items(), key=lambda item: (item[0][:2], -item[1].won, item[1].played, item[0][2]))
    return [each.as_json() for _, each in ranked if each.played or each.timed]
