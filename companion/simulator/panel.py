"""The companion as players meet it: a button and a buzzer on mock pins, and a phone to glance at."""

from collections.abc import Callable
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPWMPin

from companion.core.events import Command, Json
from companion.service.loop import Loop
from companion.simulator.motion import Script, Tabletop
from companion.storage.settings import Settings

SETTINGS = Settings(buzzer_kind="passive")
_TAP_SECONDS = 0.1
_HOLD_SECONDS = 1.2
_BETWEEN_PRESSES = 0.2


class _HeardPin(MockPWMPin):  # type: ignore[misc]
    """Tells a listener what it sounds, where a plain mock pin would keep a list that grows all evening."""

    listener: Callable[[float], None] | None = None

    @property
    def hertz(self) -> float:
        return float(self.frequency or 0) if self.state else 0.0

    def _change_state(self, value: float) -> bool:
        changed: bool = super()._change_state(value)
        self.clear_states()
        if self.listener:
            self.listener(self.hertz)
        return changed


def mock_pins() -> Any:
    return MockFactory(pin_class=_HeardPin)


class Panel:
    def __init__(self, loop: Loop, pins: Any) -> None:
        self._loop = loop
        self._button = pins.pin(SETTINGS.button_pin)
        self._buzzer = pins.pin(SETTINGS.buzzer_pin)

    @property
    def shown(self) -> Json:
        return self._loop.snapshot

    @property
    def view(self) -> Json:
        """The game on the phone. Empty between games."""
        game = self.shown["game"]
        return dict(game["view"]) if game else {}

    @property
    def playing(self) -> bool:
        return bool(self.shown["mode"] == "playing")

    @property
    def hertz(self) -> float:
        """What the buzzer's pin is sounding, or 0."""
        return float(self._buzzer.hertz)

    def listen(self, listener: Callable[[float], None]) -> None:
        """It is given `hertz` whenever the buzzer's pin is written to, on the writer's thread."""
        self._buzzer.listener = listener

    @property
    def pressed(self) -> bool:
        return not self._button.state

    def press(self, down: bool) -> None:
        (self._button.drive_low if down else self._button.drive_high)()

    def tap(self, table: Tabletop, seconds: float = _TAP_SECONDS) -> Script:
        self.press(True)
        try:
            yield from table.wait(seconds)
        finally:
            self.press(False)
        yield from table.wait(_BETWEEN_PRESSES)

    def hold(self, table: Tabletop) -> Script:
        return self.tap(table, _HOLD_SECONDS)

    def ask(self, name: str, **args: object) -> Script:
        """Send a command as the phone would. Raises its refusal."""
        answer = self._loop.ask(Command(name, args))
        while not answer.done():
            yield
        answer.result()
