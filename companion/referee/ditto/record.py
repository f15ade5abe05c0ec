"""Everything about a game of Ditto! that its events rebuild."""

from dataclasses import dataclass, field, replace

from calibration.arrays import Point
from companion.core.events import Event
from companion.core.match import Match
from companion.rules.ditto import Card, DittoRules, DittoState, Holding
from companion.rules.ditto.state import DECK_SIZE, drawn


@dataclass
class DittoRecord:
    state: DittoState
    seats: dict[int, Point] = field(default_factory=dict)
    told: dict[int, Card] = field(default_factory=dict)
    """Cards of the coming reveal that players entered."""
    taps: int = 0
    """Counted on the button toward the answer that is being given."""
    shown: dict[int, Card] = field(default_factory=dict)
    """The latest reveal."""
    before_reveal: DittoState | None = None
    """Kept while that reveal is the last thing played, and rests on the seats, so that it can be judged again."""
    said: str = ""
    """The verdict on it."""
    rounds: int = 0
    """How many have ended."""

    @classmethod
    def new(cls, match: Match) -> "DittoRecord":
        rules = match.rules
        house = DittoRules(
            gotcha_hits_all=rules["gotcha_hits_all"],
            raises=rules["raises"],
            short_must_fold=rules["short_must_fold"],
        )
        return cls(DittoState.start(len(match.players), house))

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
                self.seats = {player: (at[0], at[1]) for player, at in enumerate(data["seats"], 1) if at}
            case "reveal":
                self._reveal(event)
            case "wager":
                self._move_to(self.state.wager(data["cards"]))
            case "fold":
                self._move_to(self.state.fold())
            case "recount":
                holdings = list(self.state.holdings)
                holdings[data["player"] - 1] = drawn(Holding(data["cards"], discarded=DECK_SIZE - data["cards"]))
                self.state, self.before_reveal = replace(self.state, holdings=tuple(holdings)), None

    def _reveal(self, event: Event) -> None:
        if event.data["again"] and self.before_reveal:
            self.rounds -= not self.state.duellists
            self.state = self.before_reveal
        before = self.state
        self.shown = {player: Card(card) for player, card in enumerate(event.data["cards"], 1) if card}
        self._move_to(before.reveal(self.shown))
        self.said, self.before_reveal = event.text, before if event.data["seen"] else None

    def _move_to(self, state: DittoState) -> None:
        self.state, self.told, self.taps, self.before_reveal = state, {}, 0, None
        self.rounds += not state.duellists
