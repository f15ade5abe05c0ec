"""Everything about a game of Ditto! that its events rebuild."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import TypeVar

from calibration.arrays import Point
from companion.core.events import Event
from companion.core.match import Match
from companion.referee.ditto import duel
from companion.rules.ditto import Card, DittoRules, DittoState, Holding
from companion.rules.ditto.state import DECK_SIZE, drawn

T = TypeVar("T")

TOLD, SEEN, UNCOUNTED, ASSUMED = "told", "seen", "uncounted", "assumed"
"""The `source` of a wager."""

# After this many reveals, a question that was not answered is left to the list of calls.
_QUESTION_LASTS = 4


@dataclass
class DittoRecord:
    state: DittoState
    seats: dict[int, Point] = field(default_factory=dict)
    told: dict[int, Card] = field(default_factory=dict)
    """Cards of the coming reveal that players entered."""
    taps: int = 0
    """Counted on the button toward the answer that is being given."""
    latest: Event | None = None
    """The latest reveal, until its verdict is stale."""
    before_reveal: DittoState | None = None
    """Kept while that reveal is the last thing played, so that it can be judged again."""
    rounds: int = 0
    """How many have ended."""
    settled: int = 0
    """Goes up whenever play moves on to another reveal."""
    nobody_folded: bool = False
    """The players said so of this duel, so only the duellists' cards count in its reveal."""
    _question: Event | None = None
    _reveals_since_question: int = 0

    @classmethod
    def new(cls, match: Match) -> "DittoRecord":
        switches = {rule.name: match.rules[rule.name] for rule in fields(DittoRules) if rule.name in match.rules}
        return cls(DittoState.start(len(match.players), DittoRules(**switches)))

    @property
    def shown(self) -> dict[int, Card]:
        return cards_in(self.latest) if self.latest else {}

    @property
    def unanswered(self) -> Event | None:
        """A call that play went on from, though it needs the players' word: who folded, or how many cards."""
        return self._question if self._reveals_since_question < _QUESTION_LASTS else None

    def apply(self, event: Event) -> None:
        data = event.data
        match event.kind:
            case "countdown" | "cancel":
                self.told, self.taps = {}, 0
            case "tally":
                self.taps = data["taps"]
            case "card":
                self.told[data["player"]], self.taps = Card(data["card"]), 0
            case "seats":
                self.seats = {player: (x, y) for player, (x, y) in by_player(data["seats"]).items()}
            case "reveal":
                self._reveal(event)
            case "wager":
                self._move_to(duel.opened_by(self.state, data["player"]).wager(data["cards"]))
                if data.get("source") == UNCOUNTED:
                    self._ask(event)
            case "fold":
                self._give_up(self.state.concede(data["player"]))
            case "who_folded":
                if data["ended"]:
                    self._give_up(duel.left_unsettled(self.state))
                self._ask(event)
            case "no_fold":
                self.nobody_folded = True
            case "recount":
                holdings = list(self.state.holdings)
                holdings[data["player"] - 1] = drawn(Holding(data["cards"], discarded=DECK_SIZE - data["cards"]))
                self.state = replace(self.state, holdings=tuple(holdings))
                self.latest = self.before_reveal = None

    def _ask(self, event: Event) -> None:
        self._question, self._reveals_since_question = event, 0

    def _reveal(self, event: Event) -> None:
        if event.data["again"] and self.before_reveal:
            self.rounds -= not self.state.duellists
            self.state = self.before_reveal
        else:
            self._reveals_since_question += 1
            self.settled += 1
        before = self.state
        self._move_to(before.reveal(cards_in(event)))
        self.latest, self.before_reveal, self.nobody_folded = event, before, False

    def _give_up(self, state: DittoState) -> None:
        self._move_to(state)
        self.latest = None
        if not state.duellists:
            self.settled, self.nobody_folded = self.settled + 1, False

    def _move_to(self, state: DittoState) -> None:
        self.state, self.told, self.taps, self.before_reveal = state, {}, 0, None
        self.rounds += not state.duellists


def by_player(in_seat_order: Sequence[T | None]) -> dict[int, T]:
    return {player: value for player, value in enumerate(in_seat_order, 1) if value}


def cards_in(reveal: Event) -> dict[int, Card]:
    return {player: Card(card) for player, card in by_player(reveal.data["cards"]).items()}


def swapped(owned: Mapping[int, T], pair: Sequence[int]) -> dict[int, T]:
    """With two players exchanged."""
    return {swapped_player(player, pair): value for player, value in owned.items()}


def swapped_player(player: int, pair: Sequence[int]) -> int:
    return sum(pair) - player if player in pair else player
