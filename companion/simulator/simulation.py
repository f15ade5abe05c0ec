"""The whole companion on a fake clock, with no threads: scene, calibration, loop, journal and mock pins."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, Self

from gpiozero import PWMOutputDevice

from companion.core.events import Event
from companion.errors import CompanionError
from companion.play.table import Table
from companion.service.controller import Controller
from companion.service.loop import Loop
from companion.simulator.at_once import AtOnce
from companion.simulator.motion import Script
from companion.simulator.panel import SETTINGS, Panel, mock_pins
from companion.simulator.scene import Scene
from companion.storage.paths import Home
from hardware.button import Button
from hardware.camera import Frame
from hardware.sequencer import Sequencer, Tune

LONGEST_SCRIPT_SECONDS = 3600


class _SteppedBuzzer:
    """The real sequencer and a real output device, moved on by the simulation in place of a thread."""

    def __init__(self, pins: Any, clock: Callable[[], float]) -> None:
        self.sounded_at = 0.0
        self._output = PWMOutputDevice(SETTINGS.buzzer_pin, pin_factory=pins)
        self._sequencer = Sequencer()
        self._clock = clock

    def play(self, tune: Tune) -> None:
        self._sequencer.play(tune, self._clock())
        self._sound(self._clock())

    def schedule(self, tune: Tune, at: float) -> None:
        self._sequencer.schedule(tune, at, self._clock())

    def cancel(self) -> None:
        self._sequencer.cancel(self._clock())

    def close(self) -> None:
        self._output.close()

    def catch_up(self) -> None:
        while (due := self._sequencer.next_change) is not None and due <= self._clock():
            self._sound(due)

    def _sound(self, t: float) -> None:
        self.sounded_at = t
        if hertz := self._sequencer.advance(t):
            self._output.frequency = hertz
        self._output.value = 0.5 if hertz else 0


class _SceneCamera:
    def __init__(self, simulation: "Simulation") -> None:
        self._simulation = simulation

    def capture(self) -> Frame:
        return Frame(self._simulation.scene.picture(), self._simulation.scene.now)

    def close(self) -> None:
        """It holds nothing."""


class Simulation:
    def __init__(self, scene: Scene, home: Home, *, fps: float = 10, timer_seed: int = 0) -> None:
        self.scene = scene
        self.events: list[Event] = []
        """Everything announced, once it is in the journal."""
        self.on_event: Callable[[Event], None] = lambda event: None
        self._frame_seconds = 1 / fps
        self._pins = mock_pins()
        self._buzzer = _SteppedBuzzer(self._pins, lambda: self.scene.now)
        self.controller = Controller(
            home, SETTINGS, buzzer=self._buzzer, chance=Random(timer_seed), worker=AtOnce()
        )
        self.controller.listeners.append(self._tell)
        self.loop = Loop(self.controller, lambda: _SceneCamera(self), clock=lambda: self.scene.now)
        self._button = Button(SETTINGS.button_pin, self.loop.button, pin_factory=self._pins)
        self.panel = Panel(self.loop, self._pins)
        self.notes: list[tuple[float, float]] = []
        """When the buzzer's pin changed, and to how many hertz."""
        self.panel.listen(self._hear)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.controller.close()
        self._button.close()
        self._buzzer.close()
        self._pins.close()

    def step(self) -> None:
        """One frame."""
        assert self.loop.feed
        self.loop.feed.step()
        self.loop.step()
        if crash := self.controller.notices.warnings.get("crash"):
            raise CompanionError(crash)
        self.scene.now += self._frame_seconds
        self._buzzer.catch_up()

    def run(self, script: Script) -> None:
        began = self.scene.now
        for _ in script:
            self.step()
            if self.scene.now - began > LONGEST_SCRIPT_SECONDS:
                raise CompanionError("The scripted players gave up after an hour of play.")

    def set_up(self) -> str:
        """Learn the set through the guided set-up, and say what was learned."""
        self.run(self.scene.set_up(self.panel))
        summary = str(self.panel.shown["setup"]["summary"])
        self.run(self.panel.ask("leave_setup"))
        return summary

    def play(self, players: Sequence[str] = (), rules: Mapping[str, object] | None = None) -> None:
        """One whole game, by default with the scene's own family and house rules."""
        scene = self.scene
        self.run(scene.start(self.panel, players or scene.family, scene.house_rules if rules is None else rules))
        self.run(scene.play(self.panel))

    def _tell(self, table: Table, events: Sequence[Event]) -> None:
        self.events += events
        for event in events:
            self.on_event(event)

    def _hear(self, hertz: float) -> None:
        if hertz != (self.notes[-1][1] if self.notes else 0):
            self.notes.append((self._buzzer.sounded_at, hertz))
