"""Turns the button's ups and downs into gestures."""

from enum import Enum, auto

HOLD_SECONDS = 1.0
PUT_AWAY_SECONDS = 5.0
STUCK_SECONDS = 20.0
_BOUNCE_SECONDS = 0.015
_SERIES_GAP_SECONDS = 0.6

# (what to do, when, what it does), for the printed card and the page.
GESTURES = (
    ("Tap", "Between games", "Starts the game lying on the table, or resumes an unfinished one"),
    ("Tap", "In a game or a set-up", "Starts a round or a countdown, or takes the picture"),
    ("Hold for 1 second", "In a game or a set-up", "Abandons the round or set-up, or accepts the board as it is"),
    ("Hold, or tap", "Asked which Dittle game this is", "Answers yes, or no"),
    ("Hold for 1 second", "Asked for more Dotto colours", "Says that there are no more"),
    ("Hold for 5 seconds, let go", "In a game", "Puts the game away"),
    ("Tap twice, then hold", "Between games", "Admits the phone that is asking"),
    ("Tap five times, then hold", "Between games", "Shuts the Pi down"),
)


class Gesture(Enum):
    TAP = auto()
    HOLD = auto()
    PUT_AWAY = auto()
    ADMIT = auto()
    SHUT_DOWN = auto()


_HOLD_AFTER_TAPS = {0: Gesture.HOLD, 2: Gesture.ADMIT, 5: Gesture.SHUT_DOWN}


class GestureReader:
    """In a game, every tap counts at once. Between games, taps wait a moment in case they begin a series.

    Only a series that ends in a hold admits a phone or shuts down, so neither play nor a stuck button can.
    """

    def __init__(self) -> None:
        self.stuck = False
        self._down_at: float | None = None
        self._up_at = float("-inf")
        self._in_game = False
        self._held = False
        self._taps = 0

    def edge(self, down: bool, t: float, *, in_game: bool) -> list[Gesture]:
        gestures = self.tick(t)
        if down and self._down_at is None:
            self._down_at, self._in_game, self._held = t, in_game, False
        elif not down and self._down_at is not None:
            gestures += self._release(t - self._down_at)
            self._down_at, self._up_at, self.stuck = None, t, False
        return gestures

    def _release(self, seconds: float) -> list[Gesture]:
        if self._held:
            return [Gesture.PUT_AWAY] if self._in_game and PUT_AWAY_SECONDS <= seconds < STUCK_SECONDS else []
        if seconds < _BOUNCE_SECONDS:
            return []
        if self._in_game:
            return [Gesture.TAP]
        self._taps += 1
        return []

    @property
    def wakes_at(self) -> float | None:
        if self._down_at is None:
            return self._up_at + _SERIES_GAP_SECONDS if self._taps else None
        if self.stuck:
            return None
        return self._down_at + (STUCK_SECONDS if self._held else HOLD_SECONDS)

    def tick(self, t: float) -> list[Gesture]:
        gestures = []
        while (due := self.wakes_at) is not None and t >= due:
            taps, self._taps = self._taps, 0
            if self._down_at is None:
                # Two taps are an impatient start. More are a series that was given up.
                gestures += [Gesture.TAP] if taps <= 2 else []
            elif self._held:
                self.stuck = True
            else:
                self._held = True
                gestures += [_HOLD_AFTER_TAPS[taps]] if taps in _HOLD_AFTER_TAPS else []
        return gestures
