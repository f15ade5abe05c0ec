"""Remembers what the buzzer last began to play, so that the page can flash with it."""

from companion.core.events import Json
from companion.play.sounds import SOUND_OF
from hardware.buzzer import Buzzer, Tune


class LastSound:
    """A Buzzer that passes everything on. A scheduled tune shows only once it is due."""

    def __init__(self, buzzer: Buzzer) -> None:
        self.latest: Json | None = None
        self._buzzer = buzzer
        self._scheduled: tuple[Tune, float] | None = None
        self._count = 0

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

    def _note(self, tune: Tune) -> None:
        self._count += 1
        self.latest = {"id": self._count, "name": SOUND_OF[tune].value}
