"""What the table has to tell its owner, apart from a game's own events."""

import logging

from companion.core.events import Json, Sound
from companion.play.sounds import TUNES
from companion.service.voice import Voice
from hardware.buzzer import Buzzer

_log = logging.getLogger("companion")


class Notices:
    def __init__(self, buzzer: Buzzer, voice: Voice) -> None:
        self._voice = voice
        self._buzzer = buzzer
        self.warnings: dict[str, str] = {}
        """Faults that last, by subject."""
        self.latest: Json | None = None
        self._count = 0

    def say(self, text: str, sound: Sound | None = None) -> None:
        self._count += 1
        self.latest = {"id": self._count, "text": text, "error": sound is Sound.ERROR}
        _log.info("%s", self._voice.translator.text(text))
        self._voice.say(text, worth_repeating=sound is not Sound.ERROR)
        if sound:
            self.sound(sound)

    def sound(self, sound: Sound) -> None:
        self._buzzer.play(TUNES[sound])

    def warn(self, subject: str, text: str) -> None:
        """Sounds once, however often the fault is reported."""
        if subject not in self.warnings:
            self.sound(Sound.ERROR)
            self._voice.say(text, worth_repeating=False)
        if self.warnings.get(subject) != text:
            _log.warning("%s", self._voice.translator.text(text))
        self.warnings[subject] = text

    def clear(self, subject: str) -> None:
        self.warnings.pop(subject, None)
