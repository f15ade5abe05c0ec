"""Which pitch should be sounding when. Pure: time is an argument, and no pin is touched."""

from collections import deque
from typing import NamedTuple, TypeAlias

SILENCE = 0.0
MAX_BACKLOG = 4
GAP_SECONDS = 0.08
"""Between one tune and the next, or an active buzzer would run them together."""


class Note(NamedTuple):
    hertz: float
    """0 is a rest."""
    seconds: float


Tune: TypeAlias = tuple[Note, ...]


class Sequencer:
    def __init__(self) -> None:
        self._hertz = SILENCE
        self._note_ends: float | None = None
        self._notes: deque[Note] = deque()
        # The newest sounds say most about the game, so a full backlog loses its oldest.
        self._backlog: deque[Tune] = deque(maxlen=MAX_BACKLOG)
        self._scheduled: tuple[float, Tune] | None = None

    @property
    def playing(self) -> bool:
        return self._note_ends is not None or bool(self._notes or self._backlog)

    @property
    def next_change(self) -> float | None:
        """When `advance` must next be called."""
        due = self._scheduled[0] if self._scheduled else None
        return min((time for time in (self._note_ends, due) if time is not None), default=None)

    def play(self, tune: Tune, now: float) -> None:
        self._start_if_due(now)
        if self.playing:
            self._backlog.append((Note(SILENCE, GAP_SECONDS), *tune))
        else:
            self._notes.extend(tune)

    def schedule(self, tune: Tune, at: float, now: float) -> None:
        self._start_if_due(now)
        self._scheduled = (at, tune)

    def cancel(self, now: float) -> None:
        self._start_if_due(now)
        self._scheduled = None

    def advance(self, now: float) -> float:
        """The pitch from now on. A note is timed from when it starts, so a late caller skips none."""
        self._start_if_due(now)
        if self._note_ends is None or now >= self._note_ends:
            if not self._notes and self._backlog:
                self._notes.extend(self._backlog.popleft())
            if self._notes:
                self._hertz, seconds = self._notes.popleft()
                self._note_ends = now + seconds
            else:
                self._hertz, self._note_ends = SILENCE, None
        return self._hertz

    def _start_if_due(self, now: float) -> None:
        if self._scheduled and now >= self._scheduled[0]:
            self._notes = deque(self._scheduled[1])
            self._backlog.clear()
            self._note_ends = self._scheduled = None
