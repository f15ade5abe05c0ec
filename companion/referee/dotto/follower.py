"""Follows the cards and the dice, and says when a turn is over and since when."""

from dataclasses import dataclass
from math import inf
from typing import Generic, TypeVar

from companion.rules.dotto import Mark, judge
from companion.vision.dotto.sighting import PATTERN, Card, Cells, DottoSighting

# Each is a time for which frames must agree, so that none rests on a single frame.
CONFIRM = 0.05
CONFIRM_MISMATCH = 0.25
CONFIRM_MARKS = 0.3
FIRST_LOOK = 0.3
LONGEST_WAIT_FOR_GRID = 1.5

T = TypeVar("T")


@dataclass(frozen=True)
class Pass:
    because: str
    at: float
    """The capture time of the first frame that showed it."""
    seconds: float | None = None
    """How long a finished pattern took."""


@dataclass(frozen=True)
class _Laid:
    card: Card
    at: float


class _Streak(Generic[T]):
    """A value, and since when every frame has shown it."""

    def __init__(self) -> None:
        self.value: T | None = None
        self.since = 0.0

    def held(self, value: T | None, t: float) -> float:
        if value != self.value:
            self.value, self.since = value, t
        return t - self.since


class Follower:
    def __init__(self) -> None:
        self.marks: tuple[Mark, ...] = ()
        """Of the pattern being built, as last seen steadily."""
        self._top: Card | None = None
        self._beneath: Card | None = None
        self._unplayed: Card | None = None
        """Laid between rounds."""
        self._queue: list[_Laid] = []
        """The pattern being built, then the card that a hurried player has laid over it."""
        self._disputed = False
        self._first_look: float | None = None
        self._arriving: _Streak[int] = _Streak()
        self._matching: _Streak[bool] = _Streak()
        self._marking: _Streak[tuple[Mark, ...]] = _Streak()
        self._judged: tuple[Cells, Cells | None, tuple[Mark, ...]] = ((), None, ())

    @property
    def card(self) -> Card | None:
        """The card in play."""
        return self._queue[0].card if self._queue else self._unplayed

    @property
    def confirming(self) -> bool:
        """Whether the next frames may confirm something that has been seen already."""
        return self._arriving.value is not None or self._matching.value is True or len(self._queue) > 1

    def look_afresh(self) -> None:
        """Whatever card shows next was laid unwatched, so it is spent."""
        self._first_look = None

    def begin_round(self, t: float) -> list[Pass]:
        self._queue = [_Laid(self._unplayed, t)] if self._unplayed else []
        self._unplayed = None
        return self._play_specials()

    def end_round(self) -> None:
        self._queue = []
        self._forget_grid()

    def drop_card(self) -> list[Pass]:
        """The players have passed the turn themselves."""
        self._queue = self._queue[1:]
        self._forget_grid()
        return self._play_specials()

    def dispute(self, t: float) -> None:
        """A call was taken back: the top card is in play, but the grid must change before it can finish it."""
        laid_at = self._queue[-1].at if self._queue else t
        self._queue = [_Laid(self._top, laid_at)] if self._top and self._top.kind == PATTERN else []
        self._forget_grid()
        self._disputed = True

    def give_up_waiting(self) -> list[Pass]:
        """If a new card lies on the pattern, follow the table."""
        return self._finish(Pass("unseen", self._queue[1].at)) if len(self._queue) > 1 else []

    def see(self, sighting: DottoSighting, t: float, round_ends: float = -inf) -> list[Pass]:
        passes = []
        if laid := self._newly_laid(sighting.card, t):
            if laid.at > round_ends:
                self._unplayed = laid.card
            else:
                passes += self.give_up_waiting()
                self._queue.append(laid)
                passes += self._play_specials()
        if self._queue:
            passes += self._judge_grid(sighting.grid.cells if sighting.grid else None, t)
        return passes

    def _newly_laid(self, card: Card | None, t: float) -> _Laid | None:
        if self._first_look is None:
            self._first_look = t
        if card and self._top and (card.serial == self._top.serial or _same_pattern(card, self._top)):
            self._read_again(card)
            card = None
        elif card and self._beneath and _same_pattern(card, self._beneath):
            card = None  # The top card has only been lifted.
        if self._arriving.held(card.serial if card else None, t) < CONFIRM or card is None:
            return None
        at = self._arriving.since
        self._beneath, self._top, self._arriving.value = self._top, card, None
        return _Laid(card, at) if at - self._first_look >= FIRST_LOOK else None

    def _read_again(self, card: Card) -> None:
        """A later look at the top card replaces an earlier one, unless it shows less."""
        top = self._top
        if top is None or card is top or card.kind != top.kind or card.cells.count(None) > top.cells.count(None):
            return
        self._queue = [_Laid(card, laid.at) if laid.card is top else laid for laid in self._queue]
        self._unplayed = card if self._unplayed is top else self._unplayed
        self._top = card

    def _judge_grid(self, grid: Cells | None, t: float) -> list[Pass]:
        building, covered_at = self._queue[0], self._queue[1].at if len(self._queue) > 1 else inf
        marks = self._marks_for(building.card.cells, grid)
        if self._marking.held(marks, t) >= CONFIRM_MARKS:
            self.marks = marks
        matching = False if Mark.WRONG in marks else None if Mark.UNKNOWN in marks else True
        if matching and self._disputed and covered_at > t:
            matching = None
        held = self._matching.held(matching, t)
        if matching and held >= CONFIRM:
            at = min(self._matching.since, covered_at)
            return self._finish(Pass("complete", at, round(at - building.at, 2)))
        if matching is False and held >= CONFIRM_MISMATCH:
            self._disputed = False
            if t - covered_at >= CONFIRM_MISMATCH:
                return self.give_up_waiting()
        return self.give_up_waiting() if t - covered_at >= LONGEST_WAIT_FOR_GRID and not matching else []

    def _marks_for(self, card: Cells, grid: Cells | None) -> tuple[Mark, ...]:
        if (card, grid) != self._judged[:2]:
            self._judged = card, grid, judge(card, grid or (None,) * len(card)).marks
        return self._judged[2]

    def _finish(self, finished: Pass) -> list[Pass]:
        return [finished, *self.drop_card()]

    def _play_specials(self) -> list[Pass]:
        passes = []
        while self._queue and self._queue[0].card.kind != PATTERN:
            laid = self._queue.pop(0)
            passes.append(Pass(laid.card.kind, laid.at))
        return passes

    def _forget_grid(self) -> None:
        self.marks, self._disputed = (), False
        self._matching, self._marking = _Streak(), _Streak()


def _same_pattern(one: Card, other: Card) -> bool:
    return one.kind == other.kind == PATTERN and not judge(one.cells, other.cells).wrong
