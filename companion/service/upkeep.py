"""What an owner does to the table itself: changing its settings, testing its parts and restarting it."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from companion.core.events import Choice, Command, Json, QuestionError, Sound
from companion.errors import CompanionError
from companion.games import game_named
from companion.phrases import phrase
from companion.service.button_trial import ButtonTrial
from companion.service.voice import TEST_WORDS
from companion.storage.paths import Home
from companion.storage.settings import KEYS, change_settings

if TYPE_CHECKING:
    from companion.service.controller import Controller

UPKEEP_COMMANDS = ("set", "restart", "test_voice", "test_button", "test_buzzer")
AT_ONCE = ("table.language", "button.hold_overrides", "voice.volume", "voice.muted")
"""Every other key is read only as the table starts."""
# Long enough for the sound, and for every phone to hear of it.
_FAREWELL_SECONDS = 1.5


class Upkeep:
    def __init__(self, controller: "Controller", home: Home) -> None:
        self.can_restart = False
        """Only where something starts the program again once it has stopped."""
        self.restore_waiting = False
        self.stops_at: float | None = None
        self.button_trial = ButtonTrial(controller.settings.button_pin, controller.notices)
        self._controller = controller
        self._notices = controller.notices
        self._home = home
        self._settings_changed = 0
        self._awaiting_restart: set[str] = set()

    @property
    def wakes_at(self) -> float | None:
        return self.stops_at or self.button_trial.ends_at

    def view(self) -> Json:
        restart = {
            "needed": bool(self._awaiting_restart) or self.restore_waiting,
            "possible": self.can_restart,
            "under_way": self.stops_at is not None,
        }
        return {
            "settings_changed": self._settings_changed,
            "restart": restart,
            "button_test": self.button_trial.view(),
        }

    def tick(self, now: float) -> None:
        if self._controller.between_games:
            self.button_trial.tick(now)
        else:
            self.button_trial.forget()

    def obey(self, command: Command, now: float) -> None:
        match command.name:
            case "set":
                self._change_settings(command.arg("values", dict[str, Any], "an object of settings"))
            case "restart":
                self._restart(now, anyway=command.arg("anyway", bool, default=False))
            case "test_voice":
                self._controller.voice.check_audible()
                self._notices.say(TEST_WORDS, Sound.ACCEPTED)
            case "test_button":
                self.check_between_games()
                self.button_trial.begin(now)
            case "test_buzzer":
                self.check_between_games()
                self._notices.sound(Sound.READY)

    def check_between_games(self) -> None:
        if self._controller.setup:
            raise CompanionError(phrase("A set-up is under way. Finish it, or leave it first."))
        if not self._controller.between_games:
            raise CompanionError(phrase("A game is being played. Finish it, or put it away first."))

    def _change_settings(self, values: dict[str, Any]) -> None:
        controller, stored = self._controller, change_settings(self._home.settings, values)
        # Only those that were named, since a flag may have overridden others.
        for key in values:
            if key in AT_ONCE:
                controller.settings = replace(controller.settings, **{key.replace(".", "_"): stored.value(key)})
            elif key not in KEYS:
                if values[key] is not None:
                    controller.catalogue.note_played(stored.match(game_named(key)))
            elif stored.value(key) == controller.settings.value(key):
                self._awaiting_restart.discard(key)
            else:
                self._awaiting_restart.add(key)
        self._settings_changed += 1
        controller.voice.settings = controller.settings
        controller.voice.hush()
        if not stored.problems:
            self._notices.clear("settings")

    def _restart(self, now: float, *, anyway: bool) -> None:
        if not self.can_restart:
            raise CompanionError(
                phrase("This program cannot restart itself. Stop it with Ctrl-C, and start it again.")
            )
        if not (anyway or self._controller.between_games):
            question = (
                phrase("A set-up is under way, and its pictures would be lost.")
                if self._controller.setup
                else phrase("A game is being played. You can carry on with it after the restart.")
            )
            raise QuestionError(question, [Choice(phrase("Restart now"), Command("restart", {"anyway": True}))])
        self.stops_at = self.stops_at or now + _FAREWELL_SECONDS
        self._notices.say(phrase("The table is restarting."), Sound.ACCEPTED)
