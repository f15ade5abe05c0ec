"""Turns the button's ups and downs into gestures."""

from enum import Enum, auto
from math import inf

from companion.phrases import phrase

HOLD_SECONDS = 1.0
PUT_AWAY_SECONDS = 5.0
STUCK_SECONDS = 20.0
_BOUNCE_SECONDS = 0.015

_BETWEEN_GAMES, _IN_A_GAME = phrase("Between games"), phrase("In a game")
_IN_GAME_OR_SET_UP, _HOLD = phrase("In a game or a set-up"), phrase("Hold for 1 second")
# (what to do, when, what it does), for the printed card and the page.
GESTURES = (
    (phrase("Tap"), _BETWEEN_GAMES, phrase("Starts the game lying on the table, or resumes an unfinished one")),
    (phrase("Tap"), _IN_GAME_OR_SET_UP, phrase("Starts a round or a countdown, or takes the picture")),
    (_HOLD, _IN_GAME_OR_SET_UP, phrase("Abandons the round or set-up, or accepts the board as it is")),
    (phrase("Hold, or tap"), phrase("Asked which Dittle game this is"), phrase("Answers yes, or no")),
    (_HOLD, phrase("Asked for more Dotto colours"), phrase("Says that there are no more")),
    (_HOLD, _BETWEEN_GAMES, phrase("With a speaker: asks aloud what to play or set up, or says the address")),
    (phrase("Tap three times, then hold"), _IN_A_GAME, phrase("Takes back the last call")),
    (phrase("Hold for 5 seconds, let go"), _IN_A_GAME, phrase("Puts the game away")),
    (phrase("Tap twice, then hold"), phrase("A phone is asking to join"), phrase("Admits it")),
    (phrase("Tap five times, then hold"), _BETWEEN_GAMES, phrase("Shuts the Pi down")),
)


class Gesture(Enum):
    TAP = auto()
    HOLD = auto()
    PUT_AWAY = auto()
    UNDO = auto()
    ADMIT = auto()
    SHUT_DOWN = auto()
    JOINING_PRESS = auto()
    """A press that did not yet admit the phone that is asking."""
    NOT_JOINING = auto()
    """So many taps and no hold that the players must want to play."""
    MISCOUNTED = auto()
    """A hold after a number of taps that means nothing."""


class ButtonUse(Enum):
    """What the button is for, at the moment when it goes down."""

    STARTING = auto()
    """Between games. Taps wait a moment, in case they begin a series."""
    PLAYING = auto()
    """Every tap counts at once."""
    COUNTING = auto()
    """The same, and a hold gives the answer that the taps have reached."""
    JOINING = auto()
    """A phone is asking. Taps do nothing but lead up to the hold that admits it, at any pace."""


_SERIES_GAP_SECONDS = {
    ButtonUse.STARTING: 1.0,
    ButtonUse.PLAYING: 2.0,
    ButtonUse.COUNTING: 0.0,
    ButtonUse.JOINING: inf,
}
_TAPS_TO_ADMIT, _TAPS_TO_UNDO, _TAPS_TO_SHUT_DOWN, _TAPS_TO_STOP_JOINING = 2, 3, 5, 6
_HOLD_AFTER_TAPS = {
    ButtonUse.STARTING: {
        0: Gesture.HOLD,
        _TAPS_TO_ADMIT: Gesture.ADMIT,
        _TAPS_TO_UNDO: Gesture.UNDO,
        _TAPS_TO_SHUT_DOWN: Gesture.SHUT_DOWN,
    },
    # One tap and a hold is a round started by mistake.
    ButtonUse.PLAYING: {0: Gesture.HOLD, 1: Gesture.HOLD, _TAPS_TO_UNDO: Gesture.UNDO},
    ButtonUse.COUNTING: {0: Gesture.HOLD},
    ButtonUse.JOINING: {
        taps: Gesture.ADMIT if taps >= _TAPS_TO_ADMIT else Gesture.JOINING_PRESS
        for taps in range(_TAPS_TO_STOP_JOINING)
    },
}


class GestureReader:
    """Only a series that ends in a hold admits a phone or shuts down, so neither play nor a stuck button can."""

    def __init__(self) -> None:
        self.stuck = False
        self.taps = 0
        """In the series so far."""
        self._down_at: float | None = None
        self._up_at = -inf
        self._use = ButtonUse.STARTING
        self._held: Gesture | None = None

    def edge(self, down: bool, t: float, use: ButtonUse) -> list[Gesture]:
        gestures = self.tick(t)
        if down and self._down_at is None:
            if use is not self._use:
                self.taps = 0
            self._down_at, self._use, self._held = t, use, None
        elif not down and self._down_at is not None:
            gestures += self._release(t - self._down_at)
            self._down_at, self._up_at, self.stuck = None, t, False
        return gestures

    def _release(self, seconds: float) -> list[Gesture]:
        if self._held:
            in_game = self._held is Gesture.HOLD and self._use is not ButtonUse.STARTING
            return [Gesture.PUT_AWAY] if in_game and PUT_AWAY_SECONDS <= seconds < STUCK_SECONDS else []
        if seconds < _BOUNCE_SECONDS:
            return []
        self.taps += 1
        if self._use is ButtonUse.JOINING:
            self.taps %= _TAPS_TO_STOP_JOINING
            return [Gesture.JOINING_PRESS if self.taps else Gesture.NOT_JOINING]
        return [] if self._use is ButtonUse.STARTING else [Gesture.TAP]

    @property
    def wakes_at(self) -> float | None:
        if self._down_at is None:
            gap = _SERIES_GAP_SECONDS[self._use]
            return self._up_at + gap if self.taps and gap < inf else None
        if self.stuck:
            return None
        return self._down_at + (STUCK_SECONDS if self._held else HOLD_SECONDS)

    def tick(self, t: float) -> list[Gesture]:
        gestures = []
        while (due := self.wakes_at) is not None and t >= due:
            taps, self.taps = self.taps, 0
            if self._down_at is None:
                # Two taps are an impatient start. More are a series that was given up.
                gestures += [Gesture.TAP] if self._use is ButtonUse.STARTING and taps <= 2 else []
            elif self._held:
                self.stuck = True
            else:
                self._held = _HOLD_AFTER_TAPS[self._use].get(taps, Gesture.MISCOUNTED)
                gestures.append(self._held)
        return gestures
