"""Makes each call, and announces what follows from it. It watches nothing, so corrections use it too."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from companion.core.events import Event, Json, Sound
from companion.core.match import Match
from companion.phrases import phrase, plural, sentences
from companion.referee.ditto import duel, words
from companion.referee.ditto.record import (
    ASSUMED,
    SEEN,
    TOLD,
    UNCOUNTED,
    DittoRecord,
    by_player,
    cards_in,
    swapped,
)
from companion.referee.ditto.seating import Seats
from companion.rules.ditto import Card, DittoState


@dataclass(frozen=True)
class Reveal:
    cards: Mapping[int, Card]
    seen: bool = False
    """The camera read at least one of them, so who played what rests on the seats."""
    at: Mapping[int, Sequence[int]] = field(default_factory=dict)
    """The pixel at which each player's card lay, where that is known."""
    again: bool = False
    """It replaces the latest reveal, since two players were taken for each other."""
    swapped: Sequence[int] = ()

    @classmethod
    def of(cls, event: Event) -> "Reveal":
        data = event.data
        return cls(
            cards_in(event), data["seen"], by_player(data.get("at", ())), data["again"], data.get("swapped", ())
        )


class DittoCalls:
    """Callers check first that a call is allowed, so that a refusal announces nothing."""

    def __init__(self, match: Match, announce: Callable[[Event], None]) -> None:
        self.match = match
        self.record = DittoRecord.new(match)
        self.announce = announce
        self.players = range(1, len(match.players) + 1)

    @property
    def state(self) -> DittoState:
        return self.record.state

    def card(self, player: int, card: Card, t: float) -> None:
        text, data = words.played(self.match.name(player), card), {"player": player, "card": card.value}
        self.announce(Event(t, "card", text, data, Sound.ACCEPTED, call=True))

    def reveal(self, reveal: Reveal, t: float) -> None:
        before = self.record.before_reveal if reveal.again and self.record.before_reveal else self.state
        cards = {player: reveal.cards[player] for player in before.to_reveal}
        after = before.reveal(cards)
        data = {
            "cards": [cards[player].value if player in cards else None for player in self.players],
            "flipped": after.flipped,
            "taker": after.taker,
            "duellists": list(after.duellists),
            "new_hands": list(after.new_hands),
            "seen": reveal.seen,
            "at": [reveal.at.get(player) for player in self.players],
            "again": reveal.again,
            "swapped": list(reveal.swapped),
        }
        text = sentences(words.verdict(self.match, cards, after), words.opens(self.match, after))
        self.announce(Event(t, "reveal", text, data, Sound.START if after.duellists else Sound.TURN, call=True))
        self._follow_up(before, t)

    def wager(self, player: int, cards: int, t: float, source: str = TOLD) -> None:
        """A match that nobody keyed in follows from the stake, so it is no call."""
        before = duel.opened_by(self.state, player)
        text = words.wager(self.match.name(player), cards, before.stake)
        if source == UNCOUNTED:
            text = phrase("How many cards did {name} wager?", name=self.match.name(player))
        call = source == TOLD or before.stake is None or cards > before.stake
        data = _duel_data(before, player, cards) | {"source": source}
        self.announce(Event(t, "wager", text, data, Sound.ACCEPTED if source == TOLD else None, call=call))
        self._follow_up(before, t)

    def counted_wagers(self, face_down: duel.FaceDown, t: float) -> None:
        for player, cards, _ in list(duel.counted_wagers(self.state, face_down)):
            self.wager(player, cards, t, SEEN)

    def finish_wagers(self, face_down: duel.FaceDown, t: float) -> bool:
        """Duellists who reveal again have matched, or wagered nothing. False if a forced fold ends the round."""
        duelling = bool(self.state.duellists)
        self.counted_wagers(face_down, t)
        while legal := self.state.legal_wagers:
            uncounted = self.state.stake is None and None in face_down.values()
            self.wager(self.state.to_wager[0], legal[0], t, UNCOUNTED if uncounted else ASSUMED)
        return bool(self.state.duellists) == duelling

    def fold(self, player: int, t: float, *, forced: bool = False) -> None:
        before, name = self.state, self.match.name(player)
        after = before.concede(player)
        text = sentences(
            phrase("{name} has too few cards to match, and folds.", name=name)
            if forced
            else phrase("{name} folds.", name=name),
            "" if after.duellists else words.round_result(self.match, after),
        )
        sound = Sound.ACCEPTED if after.duellists else Sound.TURN
        self.announce(Event(t, "fold", text, _duel_data(before, player, 0), sound, call=not forced))
        self._follow_up(before, t)

    def ask_who_folded(self, t: float, *, ended: bool) -> None:
        """Until they answer, the duel is left unsettled if it has plainly `ended`, and otherwise goes on."""
        duellists = list(self.state.duellists)
        text, data = words.who_folded(self.match, duellists), {"duellists": duellists, "ended": ended}
        self.announce(Event(t, "who_folded", text, data, Sound.QUESTION, call=True))

    def no_fold(self, t: float) -> None:
        data = {"duellists": list(self.state.duellists)}
        self.announce(Event(t, "no_fold", phrase("Nobody folded."), data, Sound.ACCEPTED, call=True))

    def recount(self, player: int, cards: int, t: float) -> None:
        before = self.state
        text = plural("{name} has {count} card.", "{name} has {count} cards.", cards, name=self.match.name(player))
        self.announce(Event(t, "recount", text, {"player": player, "cards": cards}, Sound.ACCEPTED, call=True))
        self._follow_up(before, t)

    def seat(self, seats: Seats, t: float) -> None:
        moved = seats.keys() <= self.record.seats.keys()
        learned = phrase("Seats, clockwise: {names}.", names=words.names(self.match, sorted(seats)))
        text = phrase("The seats have moved.") if moved else learned
        self.announce(Event(t, "seats", text, {"seats": self.places(seats), "moved": moved}))

    def forget_seats(self, t: float) -> None:
        text = phrase("Seats will be learned again when everyone next reveals a card.")
        self.announce(Event(t, "seats", text, {"seats": self.places({})}, call=True))

    def swap_seats(self, pair: Sequence[int], t: float, *, judge_again: bool) -> None:
        """One undo takes back both the new verdict and the swap, so the verdict comes first."""
        if judge_again and self.record.latest:
            old = Reveal.of(self.record.latest)
            self.reveal(
                Reveal(swapped(old.cards, pair), old.seen, swapped(old.at, pair), again=True, swapped=pair), t
            )
        text = phrase("{names} swap seats.", names=words.names(self.match, pair))
        data = {"seats": self.places(swapped(self.record.seats, pair))}
        self.announce(Event(t, "seats", text, data, call=not judge_again))

    def places(self, seats: Seats) -> list[list[float] | None]:
        return [[round(v, 4) for v in seats[player]] if player in seats else None for player in self.players]

    def _follow_up(self, before: DittoState, t: float) -> None:
        """Announce what follows with no choice to make."""
        state = self.state
        for player in before.players_in:
            if player not in state.players_in:
                text = phrase("{name} is out of cards.", name=self.match.name(player))
                self.announce(Event(t, "out", text, {"player": player}))
        if state.over:
            result = words.game_result(self.match, state)
            self.announce(Event(t, "game_over", result, {"winner": state.winner}, Sound.WIN))
        elif state.to_wager and not state.legal_wagers:
            self.fold(state.to_wager[0], t, forced=True)


def _duel_data(before: DittoState, player: int, cards: int) -> Json:
    """A wager or a fold, with what else was open to the player, which an overrule offers."""
    legal = before.legal_wagers if before.to_wager[:1] == (player,) else ()
    return {
        "player": player,
        "cards": cards,
        "stake": before.stake,
        "legal": list(legal),
        "duellists": list(before.duellists),
    }
