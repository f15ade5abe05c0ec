"""Remembers what the buzzer last began to play, so that the page can flash with it and speech can follow it."""

from companion.core.events import Json
from companion.play.sounds import SOUND_OF
from hardware.buzzer import Buzzer, Tune

_LONGEST_WAIT_SECONDS = 2.0


class LastSound:
    """A Buzzer that passes everything on. A scheduled tune shows only once it is due."""

    def __init__(self, buzzer: Buzzer) -> None:
        self.latest: Json | None = None
        self._buzzer = buzzer
        self._scheduled: tuple[Tune, float] | None = None
        self._count = 0
        self._unheard_seconds = self._quiet_at = 0.0

    def play(self, tune: Tune) -> None:
        self._buzzer.play(tune)
        self._note(tune)

    def schedule(self, tune: Tune, at: float) -> None:
        self._buzzer.schedule(tune, at)
        self._scheduled = tune, at

    def cancel(self) -> None:
        self._buzzer.cancel()
        self._scheduled = None

    def close(self) -> None:
        self._buzzer.close()

    def tick(self, now: float) -> None:
        """Call before whatever may cancel a tune that has already begun."""
        if self._scheduled and now >= self._scheduled[1]:
            self._note(self._scheduled[0])
            self._scheduled = None

    def seconds_left(self, now: float) -> float:
        """Until the tunes so far have ended. Call at every step, since `play` is not told the time."""
        self._quiet_at, self._unheard_seconds = max(self._quiet_at, now) + self._unheard_seconds, 0.0
        return min(self._quiet_at - now, _LONGEST_WAIT_SECONDS)

    def _note(self, tune: Tune) -> None:
        self._count += 1
        self._unheard_seconds += sum(note.seconds for note in tune)
        self.latest = {"id": self._count, "name": SOUND_OF[tune].value}
