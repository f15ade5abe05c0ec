"""What the table says aloud, and when."""

import logging
from collections.abc import Sequence
from concurrent.futures import Future

from companion.core.events import REDO, REPEATS, UNDO, Event, Sound
from companion.errors import CompanionError
from companion.languages.translator import Translator, translator
from companion.phrases import phrase, sentences
from companion.storage.settings import Settings
from hardware.errors import HardwareError
from hardware.speaker import NO_SPEAKER, Speaker, Utterance

TEST_WORDS = phrase("Hello! This is how the table sounds.")

_log = logging.getLogger("companion")


class Voice:
    """Gathers all that happens in one step of the loop, and says it after that step's tones."""

    def __init__(self, speaker: Speaker | None, settings: Settings) -> None:
        self.settings = settings
        self.fault = ""
        """Why the last words could not be said. Play goes on regardless."""
        self._speaker = speaker
        self._waiting: list[str] = []
        self._last = ""
        self._speaking: Future[None] | None = None

    @property
    def translator(self) -> Translator:
        return translator(self.settings.table_language)

    @property
    def audible(self) -> bool:
        return self._wanted and self._speaker is not None and self._speaker.present

    @property
    def _wanted(self) -> bool:
        return not self.settings.voice_muted and self.settings.voice_volume > 0

    def check_audible(self) -> None:
        if not self._wanted:
            raise CompanionError(phrase("The voice is muted. Turn it on, and turn the volume up."))
        if not self.audible:
            raise CompanionError(NO_SPEAKER)

    def say(self, text: str, *, worth_repeating: bool = True) -> None:
        if text not in self._waiting:
            self._waiting.append(text)
        if worth_repeating:
            self._last = sentences(*self._waiting)

    def tell(self, events: Sequence[Event]) -> None:
        news = [event for event in events if REPEATS not in event.data]
        if any(event.sound is Sound.COUNTDOWN for event in news):
            # The tune is the countdown. Words after it would come late, and any before it are stale.
            self.hush()
        elif any(event.call or event.sound or event.kind in (UNDO, REDO) for event in news):
            for event in news:
                self.say(event.text)
        elif self._speaking is None:
            # A remark must not cut a call short, nor be repeated in its place.
            for event in news:
                self.say(event.text, worth_repeating=False)

    def repeat(self) -> None:
        if self._last:
            self.say(self._last, worth_repeating=False)

    def hush(self) -> None:
        self._waiting = []
        if self._speaker:
            self._speaker.hush()

    def speak(self, delay: float) -> None:
        self._note_fault()
        waiting, self._waiting = self._waiting, []
        if waiting and self._speaker and self._wanted:
            text, language = self.translator.text(sentences(*waiting)), self.settings.table_language
            self._speaking = self._speaker.say(Utterance(text, language, self.settings.voice_volume, delay))

    def _note_fault(self) -> None:
        if not (self._speaking and self._speaking.done()):
            return
        spoken, self._speaking = self._speaking, None
        try:
            spoken.result()
            self.fault = ""
        except HardwareError as error:
            if str(error) not in (self.fault, NO_SPEAKER):
                _log.info("%s", error)
            self.fault = str(error)
