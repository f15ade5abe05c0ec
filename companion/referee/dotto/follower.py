"""Follows the cards and the dice, and says when a turn is over and since when."""

from dataclasses import dataclass, replace
from math import inf

from companion.rules.dotto import DottoVerdict, judge, quarter_turn
from companion.vision.core.observation import Observation, Streak, Visibility
from companion.vision.dotto.sighting import EMPTY, PATTERN, WHITE, Cells, DottoCard, DottoSighting, Grid

# Each is a time for which frames must agree, so that none rests on a single frame.
CONFIRM = 0.05
CONFIRM_MISMATCH = 0.25
CONFIRM_MARKS = 0.3
CONFIRM_FOUL = 0.5
CONFIRM_DOUBT = 1.5
FIRST_LOOK = 0.3
LONGEST_WAIT_FOR_GRID = 1.5

_RIGHT, _WRONG = Observation(Visibility.SEEN, True), Observation(Visibility.SEEN, False)
_HIDDEN, _UNSURE = Observation[bool](Visibility.HIDDEN), Observation[bool](Visibility.UNSURE)


@dataclass(frozen=True)
class Pass:
    because: str
    at: float
    """The capture time of the first frame that showed it."""
    seconds: float | None = None
    """How long a finished pattern took."""


@dataclass(frozen=True)
class _Laid:
    card: DottoCard
    at: float


class Follower:
    def __init__(self, *, strict: bool) -> None:
        self._strict = strict
        self._top: DottoCard | None = None
        self._spent: tuple[float, float] | None = None
        """If the top card is a pattern that this round has used up: when it was laid, and when it was used."""
        self._unplayed: DottoCard | None = None
        """Laid between rounds."""
        self._queue: list[_Laid] = []
        """The pattern being built, then the cards that hurried players have laid since."""
        self._first_look: float | None = None
        self._arriving: Streak[int] = Streak()
        self._compared: tuple[Cells, Grid | None] = ((), None)
        self._comparison = DottoVerdict((), 0), _HIDDEN
        self._forget_grid()

    def _forget_grid(self) -> None:
        self.verdict = DottoVerdict((), 0)
        """Of the pattern being built, as last seen steadily."""
        self.fouled = False
        """Under the strict rule: a card was laid on a pattern that was wrong."""
        self.in_doubt = False
        """The grid is in plain view and nothing in it is wrong, but a colour cannot be told."""
        self._disputed = False
        """The players say that the grid does not match, whatever the camera makes of it."""
        self._handled = False
        """A hand has been over the grid since they said so."""
        self._matching: Streak[Observation[bool]] = Streak()
        self._marking: Streak[DottoVerdict] = Streak()

    @property
    def card(self) -> DottoCard | None:
        """The card in play."""
        return self._queue[0].card if self._queue else self._unplayed

    @property
    def confirming(self) -> bool:
        """Whether the next frames may confirm something that has been seen already."""
        return self._arriving.value is not None or self._matching.value == _RIGHT or self._hurried

    @property
    def _hurried(self) -> bool:
        return len(self._queue) > 1 and not self.fouled

    def look_afresh(self) -> None:
        """Whatever card shows next was laid unwatched, so it is spent."""
        self._first_look = None

    def begin_round(self, t: float) -> list[Pass]:
        self._queue = [_Laid(self._unplayed, t)] if self._unplayed else []
        self._unplayed = None
        return self._play_specials()

    def end_round(self) -> None:
        self._queue, self._spent = [], None
        self._forget_grid()

    def drop_card(self, t: float) -> list[Pass]:
        """The turn has passed at `t`. A card that was waiting for that counts from then."""
        if len(self._queue) == 1:
            self._spent = self._queue[0].at, t
        self._queue = [replace(laid, at=max(laid.at, t)) for laid in self._queue[1:]]
        self._forget_grid()
        return self._play_specials()

    def follow_record(self, card_spent_at: float) -> None:
        """The top card is in play again if the turn that used it up no longer stands, and spent if it does."""
        if self._top is None or self._spent is None:
            return
        laid_at, spent_at = self._spent
        in_play = card_spent_at < spent_at
        if in_play != bool(self._queue):
            self._queue = [_Laid(self._top, laid_at)] if in_play else []
            self._forget_grid()
            self._disputed = in_play

    def give_up_waiting(self) -> list[Pass]:
        """If a new card has been laid since the pattern, follow the table."""
        return self._finish(Pass("unseen", self._queue[1].at)) if self._hurried else []

    def see(self, sighting: DottoSighting, t: float, round_ends: float = -inf) -> list[Pass]:
        passes = []
        if laid := self._newly_laid(sighting.card, t):
            if laid.at > round_ends:
                self._unplayed = laid.card
            else:
                passes += self.give_up_waiting()
                # While a foul holds up the turn, nobody is building the patterns that are turned over.
                self._queue[1:] = [waiting for waiting in self._queue[1:] if waiting.card.kind != PATTERN]
                self._queue.append(laid)
                passes += self._play_specials()
        if self._queue:
            passes += self._judge_grid(sighting.grid, t)
        return passes

    def _newly_laid(self, card: DottoCard | None, t: float) -> _Laid | None:
        if self._first_look is None:
            self._first_look = t
        if card and self._top and card.serial == self._top.serial:
            self._read_again(card)
            card = None
        if self._arriving.held(card.serial if card else None, t) < CONFIRM or card is None:
            return None
        at = self._arriving.since
        self._top, self._spent, self._arriving.value = card, None, None
        return _Laid(card, at) if card.serial and at - self._first_look >= FIRST_LOOK else None

    def _read_again(self, card: DottoCard) -> None:
        """A later look at the top card replaces an earlier one, unless it shows less."""
        top = self._top
        if top is None or card is top or card.kind != top.kind or card.cells.count(None) > top.cells.count(None):
            return
        self._queue = [_Laid(card, laid.at) if laid.card is top else laid for laid in self._queue]
        self._unplayed = card if self._unplayed is top else self._unplayed
        self._top = card

    def _judge_grid(self, grid: Grid | None, t: float) -> list[Pass]:
        building, covered_at = self._queue[0], self._queue[1].at if self._hurried else inf
        if (building.card.cells, grid) != self._compared:
            self._compared = building.card.cells, grid
            self._comparison = _compare(building.card.cells, grid, self.verdict.turns)
        verdict, matching = self._comparison
        if self._marking.held(verdict, t) >= CONFIRM_MARKS:
            self.verdict = verdict
        self._handled |= self._disputed and matching == _HIDDEN
        if matching == _RIGHT and self._disputed and (covered_at > t or not self._handled):
            # The camera was wrong about this very grid, so only the players can say that it is right now.
            matching = _UNSURE if self._handled else _HIDDEN
        held = self._matching.held(matching, t)
        self.in_doubt = matching != _WRONG and (self.in_doubt or (matching == _UNSURE and held >= CONFIRM_DOUBT))
        if matching == _RIGHT:
            at = min(self._matching.since, covered_at)
            return self._finish(Pass("complete", at, round(at - building.at, 2))) if held >= CONFIRM else []
        if matching == _WRONG and held >= CONFIRM_MISMATCH:
            self._disputed = False
            if self._strict:
                self.fouled |= min(held, t - covered_at) >= CONFIRM_FOUL
                return []
            if t - covered_at >= CONFIRM_MISMATCH:
                return self.give_up_waiting()
        return self.give_up_waiting() if t - covered_at >= LONGEST_WAIT_FOR_GRID else []

    def _finish(self, finished: Pass) -> list[Pass]:
        return [finished, *self.drop_card(finished.at)]

    def _play_specials(self) -> list[Pass]:
        passes = []
        while self._queue and self._queue[0].card.kind != PATTERN:
            laid = self._queue.pop(0)
            passes.append(Pass(laid.card.kind, laid.at))
        return passes


def _compare(card: Cells, grid: Grid | None, turns: int) -> tuple[DottoVerdict, Observation[bool]]:
    """`turns` stays unless another way round fits better, so that a hand does not spin the card on the page."""
    cells = grid.cells if grid else (None,) * len(card)
    for _ in range(turns):
        cells = quarter_turn(cells)
    verdict = judge(card, cells)
    verdict = replace(verdict, turns=(verdict.turns + turns) % 4)
    if verdict.wrong or verdict.complete:
        return verdict, _RIGHT if verdict.complete else _WRONG
    if grid is None or grid.cells.count(None) > grid.unnamed:
        return verdict, _HIDDEN
    return verdict, _WRONG if judge(_layout(card), _layout(grid.cells)).wrong else _UNSURE


def _layout(cells: Cells) -> Cells:
    """Where the colours are, whichever they may be."""
    return tuple(cell if cell in (WHITE, EMPTY) else "colour" for cell in cells)
