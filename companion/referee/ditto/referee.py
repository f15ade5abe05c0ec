"""Turns the button, the page and the camera into Ditto!'s events."""

from collections.abc import Mapping
from random import Random
from types import GenericAlias

from companion.core.events import Choice, Command, Event, Json, Sound
from companion.core.match import Match
from companion.core.spelling import cure_for
from companion.errors import CompanionError
from companion.referee.base import GameResult, Referee
from companion.referee.ditto import display, words
from companion.referee.ditto.record import DittoRecord
from companion.referee.ditto.reveal_watch import COUNTDOWN, RevealWatch
from companion.referee.ditto.seating import Seats
from companion.rules.ditto import Card, DittoState
from companion.rules.ditto.state import DECK_SIZE, MAX_WAGER
from companion.vision.ditto.sighting import DittoSighting, SeenCard


class DittoReferee(Referee[DittoSighting]):
    def __init__(self, match: Match, chance: Random) -> None:
        self._reveal_watch: RevealWatch | None = None
        self._on_table: tuple[SeenCard, ...] = ()
        self._at_last_verdict: tuple[SeenCard, ...] = ()
        self._players = range(1, len(match.players) + 1)
        super().__init__(match, chance)

    def reset(self) -> None:
        self._record = DittoRecord.new(self.match)

    def apply(self, event: Event) -> None:
        self._record.apply(event)

    @property
    def _state(self) -> DittoState:
        return self._record.state

    @property
    def _display(self) -> display.Display:
        return display.Display(self.match, self._record, self._reveal_watch, self.sighted)

    @property
    def outcome(self) -> GameResult:
        return GameResult(self._state.over, self._state.players_in if self._state.over else ())

    @property
    def wakes_at(self) -> float | None:
        return self._reveal_watch.wakes_at if self._reveal_watch else None

    def view(self) -> Json:
        return self._display.view()

    def sketch(self) -> str:
        return self._display.sketch()

    def choices(self) -> list[Choice]:
        return self._display.choices()

    def overrules(self, call: Event) -> list[Choice]:
        return display.overrules(self.match, call)

    def on_begin(self, t: float) -> None:
        self.announce(Event(t, "deal", "Shuffle your deck and draw three cards.", {"cards": DECK_SIZE}))

    def on_undo(self, t: float) -> None:
        self._reveal_watch, self._at_last_verdict = None, ()

    def on_sighting(self, sighting: DittoSighting, t: float) -> None:
        if sighting.still:
            self._on_table = sighting.cards
            if self._reveal_watch and self._reveal_watch.notice(sighting, t):
                self._consider(t)

    def on_time(self, t: float) -> None:
        reveal_watch = self._reveal_watch
        if reveal_watch is None or reveal_watch.wakes_at is None or t < reveal_watch.wakes_at:
            return
        patient, reveal_watch.counting = reveal_watch.counting and self.sighted, False
        if patient:
            return
        reveal_watch.stop_waiting()
        self._consider(t)
        if self._reveal_watch:
            shown = self._display
            sound = Sound.QUESTION if self.sighted else None
            self.announce(Event(t, "question", shown.question(), {"players": shown.unknown}, sound))

    def on_command(self, command: Command, t: float) -> None:
        actions = {
            "tap": self._tap,
            "hold": self._hold,
            "countdown": self._count_down,
            "look": self._look,
            "cancel": self._cancel,
            "card": self._tell_card,
            "reveal": self._tell_reveal,
            "wager": self._tell_wager,
            "fold": self._fold,
            "swap_seats": self._swap_seats,
            "forget_seats": self._forget_seats,
            "recount": self._recount,
        }
        if command.name not in actions:
            raise CompanionError(f"Ditto! has no command {command.name[:40]!r}. {cure_for(command.name, actions)}")
        if self._state.over:
            raise CompanionError("The game is over. Start a new one, or undo the last call.")
        actions[command.name](command, t)

    def _tap(self, command: Command, t: float) -> None:
        """Taps count through the answers to a question, and a hold gives the one that was reached."""
        answers = self._display.answers()
        if not answers and self._reveal_watch is None:
            self._count_down(command, t)
        elif len(answers) == 1 and self._state.stake is not None:
            self.on_command(answers[0].command, t)
        elif answers or self._state.to_wager:
            taps = (self._record.taps + 1) % (len(answers) + 1)
            text = f"{answers[taps - 1].label}?" if taps else "Counting from nothing again."
            self.announce(Event(t, "tally", text, {"taps": taps}, Sound.TICK if taps else Sound.QUESTION))

    def _hold(self, command: Command, t: float) -> None:
        if counted := self._display.counted():
            self.on_command(counted.command, t)
        elif not self._state.to_wager:
            self._cancel(command, t)
        elif self._state.stake is None:
            self._wager(0, t)
        else:
            self._fold(command, t)

    def _expect_reveal(self) -> None:
        if self._state.to_wager:
            raise CompanionError(f"Finish the wagers first. {words.wager_prompt(self.match, self._state)[0]}")

    def _count_down(self, _: Command, t: float) -> None:
        self._expect_reveal()
        self._reveal_watch = RevealWatch(t, self._on_table)
        data = {"players": list(self._state.to_reveal)}
        self.announce(Event(t, "countdown", "Three, two, one, go!", data, Sound.COUNTDOWN))

    def _look(self, _: Command, t: float) -> None:
        """For cards that were laid without a countdown."""
        self._expect_reveal()
        if not self.sighted:
            raise CompanionError("No camera is watching. Enter each player's card instead.")
        self._reveal_watch = RevealWatch(t - COUNTDOWN, self._at_last_verdict, counting=False)

    def _cancel(self, _: Command, t: float) -> None:
        if self._reveal_watch is None and not self._record.told:
            raise CompanionError("There is no reveal to call off. Tap to start the countdown.")
        self._reveal_watch = None
        self.announce(Event(t, "cancel", "Called off. Take your cards back.", sound=Sound.ACCEPTED))

    def _tell_card(self, command: Command, t: float) -> None:
        self._expect_reveal()
        player, card = command.number("player", self._players), Card(command.word("card", Card))
        if player not in self._state.to_reveal:
            raise CompanionError(f"{self.match.name(player)} has no card in this reveal. Choose another player.")
        cards = self._display.known | {player: card}
        if len(cards) == len(self._state.to_reveal):
            self._give_verdict(cards, t, seen=cards.keys() != self._record.told.keys() | {player})
            return
        text = f"{self.match.name(player)} played {words.title(card)}"
        data = {"player": player, "card": card.value}
        self.announce(Event(t, "card", text + "." * card.isdigit(), data, Sound.ACCEPTED))
        self._consider(t)

    def _tell_reveal(self, command: Command, t: float) -> None:
        self._expect_reveal()
        each_seat = GenericAlias(tuple, (Card | None,) * len(self._players))
        given = command.arg(
            "cards", each_seat, f"a list with one of {', '.join(Card)} for each seat, or null for who plays none"
        )
        cards = {player: card for player, card in enumerate(given, 1) if card}
        self._give_verdict(cards, t, seen=False)

    def _consider(self, t: float) -> None:
        """Give the verdict if the camera and the players between them have named every card."""
        reveal_watch, record, state = self._reveal_watch, self._record, self._state
        if reveal_watch is None:
            return
        unseated = not record.seats.keys() >= set(state.to_reveal)
        if unseated and not state.duellists and (seats := reveal_watch.find_seats(state.to_reveal, record.told)):
            self._seat(seats, f"Seats, clockwise: {words.names(self.match, state.to_reveal)}.", t)
        reveal_watch.read({player: at for player, at in record.seats.items() if player in state.players_in})
        if not self._display.unknown:
            self._give_verdict(self._display.known, t, seen=True)

    def _give_verdict(self, cards: Mapping[int, Card], t: float, *, seen: bool, again: bool = False) -> None:
        before = self._record.before_reveal if again and self._record.before_reveal else self._state
        after = before.reveal(cards)
        assert after.verdict
        text = f"{words.why(cards, after.verdict)} {words.consequences(self.match, after.verdict, after)}"
        data = {
            "cards": [cards[player].value if player in cards else None for player in self._players],
            "flipped": after.flipped,
            "taker": after.taker,
            "duellists": list(after.duellists),
            "new_hands": list(after.new_hands),
            "seen": seen,
            "again": again,
        }
        self._reveal_watch, self._at_last_verdict = None, self._on_table
        sound = Sound.START if after.duellists else Sound.TURN
        self.announce(Event(t, "reveal", text, data, sound, call=not again))
        self._follow_up(before, t)

    def _tell_wager(self, command: Command, t: float) -> None:
        self._check_turn(command)
        self._wager(command.number("cards", range(MAX_WAGER + 1)), t)

    def _check_turn(self, command: Command) -> None:
        """A command that names its player cannot answer for the next one, as a second press on a phone would."""
        waiting = self._state.to_wager
        if waiting and "player" in command.args and command.number("player", self._players) != waiting[0]:
            raise CompanionError(f"It is {self.match.name(waiting[0])}'s turn to wager.")

    def _wager(self, cards: int, t: float) -> None:
        before = self._state
        before.wager(cards)
        player = before.to_wager[0]
        text = f"{self.match.name(player)} {words.wager_verb(before, cards)} {words.count(cards)}."
        self.announce(Event(t, "wager", text, display.wager_data(before, cards), Sound.ACCEPTED, call=True))
        self._follow_up(before, t)

    def _fold(self, command: Command, t: float) -> None:
        self._check_turn(command)
        before = self._state
        after, forced = before.fold(), not before.legal_wagers
        text = f"{self.match.name(before.to_wager[0])} {'has too few cards to match, and ' * forced}folds."
        if not after.duellists:
            text += f" {words.round_result(self.match, after)}"
        sound = Sound.ACCEPTED if after.duellists else Sound.TURN
        self.announce(Event(t, "fold", text, display.wager_data(before, 0), sound, call=not forced))
        self._follow_up(before, t)

    def _follow_up(self, before: DittoState, t: float) -> None:
        """Announce what follows with no choice to make."""
        state = self._state
        for player in before.players_in:
            if player not in state.players_in:
                self.announce(Event(t, "out", f"{self.match.name(player)} is out of cards.", {"player": player}))
        if state.over:
            text = words.game_result(self.match, state)
            self.announce(Event(t, "game_over", text, {"winner": state.winner}, Sound.WIN))
        elif state.to_wager and not state.legal_wagers:
            self._fold(Command("fold"), t)

    def _seat(self, seats: Seats, text: str, t: float, *, call: bool = False) -> None:
        places = [[round(v, 4) for v in seats[player]] if player in seats else None for player in self._players]
        self.announce(Event(t, "seats", text, {"seats": places}, call=call))

    def _swap_seats(self, command: Command, t: float) -> None:
        """Two players were taken for each other. The latest reveal is judged again, if nothing has followed it."""
        one, other = command.number("player", self._players), command.number("other", self._players)
        record, swapped = self._record, {one: other, other: one}
        if one == other or not record.seats.keys() >= swapped.keys():
            raise CompanionError(
                "Choose two players whose seats are known. Seats are learned from the first reveal."
            )
        again = (
            record.before_reveal is not None
            and self._reveal_watch is None
            and record.shown.keys() >= swapped.keys()
        )
        seats = {swapped.get(player, player): at for player, at in record.seats.items()}
        self._seat(seats, f"{words.names(self.match, swapped)} swap seats.", t, call=True)
        if again:
            cards = {swapped.get(player, player): card for player, card in record.shown.items()}
            self._give_verdict(cards, t, seen=True, again=True)
        elif self._reveal_watch:
            self._reveal_watch.readings.clear()
            self._consider(t)

    def _forget_seats(self, _: Command, t: float) -> None:
        self._seat({}, "Seats will be learned again when everyone next reveals a card.", t, call=True)
        if self._reveal_watch:
            self._reveal_watch.readings.clear()
            self._consider(t)

    def _recount(self, command: Command, t: float) -> None:
        player, cards = command.number("player", self._players), command.number("cards", range(DECK_SIZE + 1))
        if self._state.duellists or self._reveal_watch or self._record.told:
            raise CompanionError("Finish this round first, then correct the count.")
        before, text = self._state, f"{self.match.name(player)} has {words.count(cards)}."
        self.announce(Event(t, "recount", text, {"player": player, "cards": cards}, Sound.ACCEPTED, call=True))
        self._follow_up(before, t)
