"""Turns the button, the page and the camera into Ditto!'s events."""

from collections.abc import Sequence
from random import Random
from types import GenericAlias

from companion.core.events import HOLD, Choice, Command, Event, Json, Sound
from companion.core.match import Match
from companion.core.spelling import cure_for
from companion.errors import CompanionError
from companion.phrases import listed, phrase, sentences
from companion.referee.base import GameResult, Referee
from companion.referee.ditto import corrections, duel, truth, words
from companion.referee.ditto.calls import DittoCalls, Reveal
from companion.referee.ditto.display import Display
from companion.referee.ditto.follower import DittoFollower
from companion.referee.ditto.record import DittoRecord, by_player
from companion.rules.ditto import Card, DittoState
from companion.rules.ditto.state import DECK_SIZE, MAX_WAGER
from companion.vision.ditto.sighting import DittoSighting


class DittoReferee(Referee[DittoSighting]):
    def __init__(self, match: Match, chance: Random) -> None:
        self._calls = DittoCalls(match, self.announce)
        self._follower = DittoFollower(self._calls, sighted=lambda: self.sighted)
        self._just_told: Reveal | None = None
        """The card that the latest command named, and where it lay."""
        super().__init__(match, chance)

    def reset(self) -> None:
        self._calls.record = DittoRecord.new(self.match)

    def apply(self, event: Event) -> None:
        self._record.apply(event)

    @property
    def _record(self) -> DittoRecord:
        return self._calls.record

    @property
    def _state(self) -> DittoState:
        return self._record.state

    @property
    def _display(self) -> Display:
        return Display(self._calls, self._follower)

    @property
    def outcome(self) -> GameResult:
        return GameResult(self._state.over, self._state.players_in if self._state.over else ())

    @property
    def wakes_at(self) -> float | None:
        return self._follower.wakes_at

    def view(self) -> Json:
        return self._display.view()

    def sketch(self) -> str:
        return self._display.sketch()

    def choices(self) -> list[Choice]:
        return self._display.choices()

    def overrules(self, call: Event) -> list[Choice]:
        return corrections.overrules(self.match, call)

    def hold_overrides(self) -> bool:
        display = self._display
        return display.revealing and not display.counted()

    def counts_taps(self) -> bool:
        return bool(self._display.answers())

    def can_rejoin(self) -> bool:
        follower = self._follower
        return not (self._display.revealing or follower.readings or follower.face_down)

    def on_begin(self, t: float) -> None:
        self.announce(Event(t, "deal", phrase("Shuffle your deck and draw three cards."), {"cards": DECK_SIZE}))

    def on_resume(self, t: float) -> None:
        self._follower.carry_on()

    def on_undo(self, t: float) -> None:
        self._follower.go_back()

    def on_correction(self, t: float) -> None:
        self._follower.carry_on()

    def on_sight(self, sighted: bool, t: float) -> None:
        super().on_sight(sighted, t)
        if not sighted:
            self._follower.watch.lose_sight()
            self._follower.consider(t)

    def on_sighting(self, sighting: DittoSighting, t: float) -> None:
        self._follower.see(sighting, t)

    def on_time(self, t: float) -> None:
        self._follower.tick(t)

    def call_corrected_by(self, command: Command, events: Sequence[Event]) -> Event | None:
        if command.name == HOLD.name and (counted := self._display.counted()):
            command = counted.command
        calls = [event for event in events if event.call]
        last_reveal = max((place for place, call in enumerate(calls) if call.kind == "reveal"), default=None)
        if command.name in corrections.ANSWERS and (asked := self._record.unanswered):
            return next(call for call in reversed(calls) if (call.kind, call.text) == (asked.kind, asked.text))
        if command.name == "correct_card" and last_reveal is not None:
            return calls[last_reveal]
        if command.name == "swap_seats" and last_reveal is not None and self._swaps_verdict(self._pair(command)):
            # The reveal is judged again before the wagers that followed it, if there are any.
            return next((call for call in calls[last_reveal:] if call.kind == "wager"), None)
        return None

    def correct(self, call: Event, command: Command, later: Sequence[Event], t: float) -> list[Event]:
        retelling = corrections.DittoRetelling(self._calls)
        if command.name == HOLD.name:
            command = corrections.tapped_answer(self.match, call, later)
        if (
            command.name == "swap_seats"
            and self._record.before_reveal
            and self._swaps_verdict(self._pair(command))
        ):
            return retelling.swap_seats(self._pair(command), [call, *later])
        if command.name in ("correct_card", *corrections.ANSWERS):
            return retelling.correct(call, command, later)
        self.on_command(command, call.t)
        return retelling.repeat_all(later)

    def truth(self, call: Event, command: Command, sighting: DittoSighting) -> Json | None:
        return truth.misread_cards(call, command, sighting)

    def truth_now(self, command: Command, sighting: DittoSighting) -> Json | None:
        return truth.misread_in(self._just_told, sighting) if self._just_told else None

    def on_command(self, command: Command, t: float) -> None:
        self._just_told = None
        actions = {
            "tap": self._tap,
            "hold": self._hold,
            "countdown": self._count_down,
            "look": self._look,
            "cancel": self._cancel,
            "card": self._tell_card,
            "reveal": self._tell_reveal,
            "wager": self._wager,
            "fold": self._fold,
            "concede": self._concede,
            "swap_seats": self._swap_seats,
            "forget_seats": self._forget_seats,
            "recount": self._recount,
            **dict.fromkeys(("correct_card", *corrections.ANSWERS), self._nothing_to_correct),
        }
        if command.name not in actions:
            refusal = phrase("Ditto! has no command {command}.", command=repr(command.name[:40]))
            raise CompanionError(sentences(refusal, cure_for(command.name, actions)))
        if self._state.over and command.name != "swap_seats":
            raise CompanionError(phrase("The game is over. Start a new one, or undo the last call."))
        actions[command.name](command, t)
        self._follower.catch_up()
        self._follower.consider(t)

    def _nothing_to_correct(self, command: Command, t: float) -> None:
        raise CompanionError(phrase("There is no such call to correct. Choose one from the list."))

    def _tap(self, command: Command, t: float) -> None:
        """Taps count through the answers to a question, and a hold gives the one that was reached."""
        display = self._display
        answers, wagering = display.answers(), display.phase == "wager"
        if wagering and len(answers) == 1 and display.state.stake is not None:
            self._wager(answers[0].command, t)
        elif answers or wagering:
            taps = (self._record.taps + 1) % (len(answers) + 1)
            text = (
                phrase("{answer}?", answer=answers[taps - 1].label)
                if taps
                else phrase("Counting from nothing again.")
            )
            self.announce(Event(t, "tally", text, {"taps": taps}, Sound.TICK if taps else Sound.QUESTION))
        elif self._follower.watch.began is None:
            self._count_down(command, t)

    def _hold(self, command: Command, t: float) -> None:
        display = self._display
        if counted := display.counted():
            self.on_command(counted.command, t)
        elif display.phase == "question":
            raise CompanionError(phrase("Tap until it is the right answer, then hold."))
        elif display.phase != "wager":
            self._cancel(command, t)
        elif display.state.stake is None:
            self._wager(Command("wager", {"cards": 0}), t)
        else:
            self._fold(Command("fold"), t)

    def _count_down(self, _: Command, t: float) -> None:
        self._follower.count_down(t)
        data = {"players": list(duel.due(self._state))}
        self.announce(Event(t, "countdown", phrase("Three, two, one, go!"), data, Sound.COUNTDOWN))

    def _look(self, _: Command, t: float) -> None:
        """For cards that were laid without a countdown."""
        if not self.sighted:
            raise CompanionError(phrase("No camera is watching. Enter each player's card instead."))
        self._follower.look(t)

    def _cancel(self, _: Command, t: float) -> None:
        if not self._display.revealing:
            raise CompanionError(phrase("There is no reveal to call off. Tap to start the countdown."))
        self._follower.call_off()
        self.announce(Event(t, "cancel", phrase("Called off. Take your cards back."), sound=Sound.ACCEPTED))

    def _tell_card(self, command: Command, t: float) -> None:
        calls, follower = self._calls, self._follower
        player, card = command.number("player", calls.players), Card(command.word("card", Card))
        if player not in duel.due(self._state):
            raise CompanionError(phrase("{name} has no card in this reveal.", name=self.match.name(player)))
        self._just_told = Reveal({player: card}, at=follower.pixels)
        cards = follower.known | {player: card}
        if len(cards) == len(duel.due(self._state)):
            follower.judge(cards, t, seen=cards.keys() != self._record.told.keys() | {player})
        elif calls.finish_wagers(follower.face_down, t) and player in self._state.to_reveal:
            calls.card(player, card, t)

    def _tell_reveal(self, command: Command, t: float) -> None:
        each_seat = GenericAlias(tuple, (Card | None,) * len(self._calls.players))
        wanted = phrase(
            "a list with {cards} for each seat, or null for who plays none", cards=listed(Card, either=True)
        )
        cards, due = by_player(command.arg("cards", each_seat, wanted)), duel.due(self._state)
        if cards.keys() != set(due):
            raise CompanionError(phrase("Give one card each for {names}.", names=words.names(self.match, due)))
        self._follower.judge(cards, t, seen=False)

    def _wager(self, command: Command, t: float) -> None:
        cards, state = command.number("cards", range(MAX_WAGER + 1)), self._answering(command)
        state.wager(cards)
        if state is not self._state:
            self._calls.counted_wagers(self._follower.face_down, t)
        if state.to_wager[0] in self._state.to_wager:
            self._calls.wager(state.to_wager[0], cards, t)

    def _fold(self, command: Command, t: float) -> None:
        state = self._answering(command)
        state.fold()
        self._give_up(state.to_wager[0], t)

    def _answering(self, command: Command) -> DittoState:
        """The wagers as they stand for whoever answers: the player who is asked, or one who was miscounted.

        A command that names its player cannot answer for the next one, as a second press on a phone would.
        """
        states = [state for state in (self._follower.as_wagered, self._state) if state.to_wager]
        if not states or "player" not in command.args:
            return states[0] if states else self._state
        player = command.number("player", self._calls.players)
        for state in states:
            if state.to_wager[0] == player:
                return state
        raise CompanionError(phrase("It is {name}'s turn to wager.", name=self.match.name(states[0].to_wager[0])))

    def _concede(self, command: Command, t: float) -> None:
        player = command.number("player", self._calls.players)
        if player not in self._state.duellists:
            raise CompanionError(phrase("{name} is not in a duel.", name=self.match.name(player)))
        told = self._record.told
        self._give_up(player, t)
        if self._state.duellists and told.keys() >= set(self._state.duellists):
            self._follower.judge(told, t, seen=False)

    def _give_up(self, player: int, t: float) -> None:
        self._calls.counted_wagers(self._follower.face_down, t)
        if player in self._state.duellists:
            self._calls.fold(player, t)

    def _pair(self, command: Command) -> tuple[int, int]:
        pair = command.number("player", self._calls.players), command.number("other", self._calls.players)
        if pair[0] == pair[1] or not self._record.seats.keys() >= set(pair):
            raise CompanionError(
                phrase("Choose two players whose seats are known. Seats are learned from the first reveal.")
            )
        return pair

    def _swaps_verdict(self, pair: tuple[int, int]) -> bool:
        """Whether the verdict that is showing took these two players for each other."""
        latest = self._record.latest
        if latest is None or self._display.revealing:
            return False
        return bool(latest.data["seen"]) and self._record.shown.keys() >= set(pair)

    def _swap_seats(self, command: Command, t: float) -> None:
        pair = self._pair(command)
        judge_again = self._record.before_reveal is not None and self._swaps_verdict(pair)
        self._calls.swap_seats(pair, t, judge_again=judge_again)

    def _forget_seats(self, _: Command, t: float) -> None:
        self._calls.forget_seats(t)

    def _recount(self, command: Command, t: float) -> None:
        player, cards = (
            command.number("player", self._calls.players),
            command.number("cards", range(DECK_SIZE + 1)),
        )
        if self._state.duellists or self._follower.watch.began is not None or self._record.told:
            raise CompanionError(phrase("Finish this round first, then correct the count."))
        self._calls.recount(player, cards, t)
