"""Tries the button for the page. Meanwhile a press does nothing else."""

from companion.core.events import Json, Sound
from companion.phrases import phrase
from companion.service import findings
from companion.service.findings import Finding, Result
from companion.service.notices import Notices

# Whoever taps once more for luck must not start a game.
QUIET_SECONDS = 3.0
_WAITING = Finding("button", Result.UNCHECKED, phrase("Tap the table's button now."))


class ButtonTrial:
    def __init__(self, pin: int, notices: Notices) -> None:
        self.ends_at: float | None = None
        self._pin = pin
        self._notices = notices
        self._finding: Finding | None = None
        self._down = False

    def view(self) -> Json | None:
        return {"result": self._finding.result.value, "text": self._finding.text} if self._finding else None

    def begin(self, now: float) -> None:
        if "stuck" in self._notices.warnings:
            self._finding = findings.button_stuck(self._pin)
        else:
            self._finding, self._down, self.ends_at = _WAITING, False, now + findings.PRESS_SECONDS

    def forget(self) -> None:
        self._finding = self.ends_at = None

    def takes(self, down: bool, now: float) -> bool:
        """Whether this edge belongs to the trial."""
        self.tick(now)
        if self.ends_at is None or down == self._down:
            return False
        self._down, self.ends_at = down, now + (findings.RELEASE_SECONDS if down else QUIET_SECONDS)
        if not down:
            self._finding = findings.button_works(self._pin)
            self._notices.sound(Sound.TICK)
        return True

    def tick(self, now: float) -> None:
        if self.ends_at is None or now < self.ends_at:
            return
        self.ends_at = None
        if self._down:
            self._finding = findings.button_stuck(self._pin)
        elif self._finding is _WAITING:
            self._finding = findings.button_unfelt(self._pin)
