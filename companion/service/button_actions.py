"""What the button's gestures do to the table."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from companion.core.events import HOLD, TAP, UNDO, Command, Sound
from companion.errors import CompanionError
from companion.phrases import phrase
from companion.play.gestures import ButtonUse, Gesture, GestureReader
from companion.service.spoken_menu import SpokenMenu

if TYPE_CHECKING:
    from companion.service.controller import Controller

_HOW_TO_ADMIT = phrase("A phone is asking to join. To let it in, tap twice, then hold.")


class Joining(Protocol):
    """The phones that ask to join. Only the button reaches `admit`."""

    @property
    def asking(self) -> bool: ...

    def admit(self) -> None:
        """Raises CompanionError unless exactly one is asking."""


class ButtonActions:
    def __init__(self, controller: "Controller") -> None:
        self.joining: Joining | None = None
        self.relay: Callable[[Command, float], None] = controller.obey
        """Takes what the button asks for. The loop keeps it waiting while the camera adjusts."""
        self.phone_asking = False
        self._controller = controller
        self._notices = controller.notices
        self.menu = SpokenMenu(controller.catalogue, self._notices, lambda *asked: self.relay(*asked))
        self._pressed_in_menu = False
        self._reader = GestureReader()
        self._not_joining = False
        self._under_way_before_series = False

    @property
    def wakes_at(self) -> float | None:
        return min((t for t in (self._reader.wakes_at, self.menu.closes_at) if t is not None), default=None)

    def edge(self, down: bool, now: float) -> None:
        self.tick(now)
        if down:
            self._pressed_in_menu = self.menu.closes_at is not None
        if down and not self._reader.taps:
            self._under_way_before_series = self._hold_overrides
        self.perform(self._reader.edge(down, now, self._use), now)

    def tick(self, now: float) -> None:
        closes_at = self.menu.closes_at
        if closes_at is not None and (now >= closes_at or not self._controller.between_games):
            self.menu.close()
        was_asking, self.phone_asking = self.phone_asking, bool(self.joining and self.joining.asking)
        if self.phone_asking != was_asking:
            self._not_joining = False
            table = self._controller.table
            if self.phone_asking and not (table and table.referee.alarm):
                self._notices.say(_HOW_TO_ADMIT, Sound.QUESTION)
        self.perform(self._reader.tick(now), now)

    def perform(self, gestures: Sequence[Gesture], now: float) -> None:
        if self._reader.stuck:
            stuck = phrase("The button is stuck down. Free it, or use the buttons on the page.")
            self._notices.warn("stuck", stuck)
        else:
            self._notices.clear("stuck")
        for gesture in gestures:
            try:
                self._perform(gesture, now)
            except CompanionError as error:
                self._notices.say(str(error), Sound.ERROR)

    @property
    def _use(self) -> ButtonUse:
        table = self._controller.table
        # Two taps and a hold are also a wager of two, which must never let a stranger in.
        if self.menu.closes_at is not None or (table and table.referee.counts_taps()):
            return ButtonUse.COUNTING
        if self.phone_asking and not self._not_joining:
            return ButtonUse.JOINING
        return ButtonUse.STARTING if self._controller.between_games else ButtonUse.PLAYING

    @property
    def _hold_overrides(self) -> bool:
        table = self._controller.table
        return table is not None and table.referee.hold_overrides()

    def _perform(self, gesture: Gesture, now: float) -> None:
        match gesture:
            case Gesture.TAP if self.menu.closes_at is not None:
                self.menu.next(now)
            case Gesture.HOLD if self.menu.closes_at is not None:
                self.menu.take(now)
            case Gesture.HOLD if self._controller.has_nothing_under_way and self._controller.voice.audible:
                self.menu.open(now)
            case Gesture.TAP:
                self.relay(TAP, now)
            case Gesture.HOLD if self._hold_overrides and not self._controller.settings.button_hold_overrides:
                raise CompanionError(phrase("At this table a hold overrules nothing. Use the page."))
            case Gesture.HOLD:
                self.relay(HOLD, now)
            case Gesture.PUT_AWAY if not self._pressed_in_menu:
                self.relay(Command("put_away"), now)
            case Gesture.UNDO:
                self._undo(now)
            case Gesture.SHUT_DOWN if self._controller.between_games:
                self.relay(Command("shut_down"), now)
            case Gesture.ADMIT:
                self._admit()
            case Gesture.JOINING_PRESS:
                self._notices.say(_HOW_TO_ADMIT, Sound.TICK)
            case Gesture.NOT_JOINING:
                self._not_joining = True
                self._notices.say(phrase("The phone was not let in. Tap to play on."), Sound.ACCEPTED)
            case Gesture.MISCOUNTED:
                raise CompanionError(phrase("A hold after those taps means nothing just now, so it was ignored."))

    def _undo(self, now: float) -> None:
        table = self._controller.table
        if self._hold_overrides and not self._under_way_before_series:
            # The first of the three taps began a round, which nobody wanted.
            self.relay(HOLD, now)
        if not (table and table.can_undo):
            raise CompanionError(phrase("There is nothing to undo yet."))
        self._notices.sound(Sound.ACCEPTED)
        self.relay(Command(UNDO), now)

    def _admit(self) -> None:
        if self.joining is None:
            raise CompanionError(phrase("This table has no page for a phone to join."))
        self.joining.admit()
        self._notices.say(phrase("A phone was admitted."), Sound.ACCEPTED)
