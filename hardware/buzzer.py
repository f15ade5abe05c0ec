"""A buzzer that keeps its own time, so that no sound blocks the caller and no deadline waits for it."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Protocol, TextIO

from hardware.phrases import phrase
from hardware.pins import PinFactory, claiming
from hardware.sequencer import SILENCE, Note, Sequencer, Tune

__all__ = ["Buzzer", "Led", "Note", "Tune", "open_bell", "open_buzzer", "open_led"]

LOWEST_HERTZ, HIGHEST_HERTZ = 100, 8000
FAREWELL_SECONDS = 1.5
RETRY_SECONDS = 0.1
log = logging.getLogger(__name__)


class Buzzer(Protocol):
    def play(self, tune: Tune) -> None:
        """Sound after whatever is playing. Never blocks."""

    def schedule(self, tune: Tune, at: float) -> None:
        """Sound at a monotonic time, cutting off whatever is playing. Replaces any earlier schedule."""

    def cancel(self) -> None:
        """Drop the scheduled tune, unless it is already due."""

    def close(self) -> None:
        """Let a last short tune finish, and end silent."""


class Led(Protocol):
    """Lit with each note, for those who cannot hear it."""

    value: bool

    def close(self) -> None: ...


def open_led(pin: int, *, pin_factory: PinFactory) -> Led:
    from gpiozero import LED

    with claiming(phrase("light"), pin):
        light: Led = LED(pin, pin_factory=pin_factory)
    return light


def open_buzzer(pin: int, *, passive: bool, pin_factory: PinFactory, light: Led | None = None) -> Buzzer:
    """A passive buzzer plays pitches. An active one has its own, and plays only the rhythm."""
    from gpiozero import DigitalOutputDevice, PWMOutputDevice

    with claiming(phrase("buzzer"), pin):
        device = partial(PWMOutputDevice, frequency=None) if passive else DigitalOutputDevice
        output = device(pin, pin_factory=pin_factory)

    def sound(hertz: float) -> None:
        if light:
            light.value = hertz != SILENCE
        if hertz == SILENCE:
            if passive:
                # lgpio's PWM runs on until the frequency is cleared, and may then stop with the pin high.
                output.frequency = None
            output.off()
        elif passive:
            output.frequency = round(min(max(hertz, LOWEST_HERTZ), HIGHEST_HERTZ))
            output.value = 0.5
        else:
            output.on()

    return ThreadedBuzzer(sound, output.close)


def open_bell(stream: TextIO) -> Buzzer:
    """Ring the terminal's bell once a note."""

    def sound(hertz: float) -> None:
        if hertz != SILENCE:
            stream.write("\a")
            stream.flush()

    return ThreadedBuzzer(sound, release=lambda: None)


class ThreadedBuzzer:
    """Runs a Sequencer on its own thread, calling `sound` whenever the pitch changes."""

    def __init__(
        self,
        sound: Callable[[float], None],
        release: Callable[[], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._sound, self._release, self._clock = sound, release, clock
        self._sequencer = Sequencer()
        self._lock = threading.Lock()
        self._changed = threading.Event()
        self._stopping = self._closing = False
        self._sounding: float | None = SILENCE  # None after a failure, when it could be anything
        self._thread = threading.Thread(target=self._run, name="buzzer", daemon=True)
        self._thread.start()

    def play(self, tune: Tune) -> None:
        with self._changing() as now:
            self._sequencer.play(tune, now)

    def schedule(self, tune: Tune, at: float) -> None:
        with self._changing() as now:
            self._sequencer.schedule(tune, at, now)

    def cancel(self) -> None:
        with self._changing() as now:
            self._sequencer.cancel(now)

    def close(self) -> None:
        with self._changing() as now:
            self._sequencer.cancel(now)
            self._closing = True
        self._thread.join(FAREWELL_SECONDS)
        with self._changing():
            self._stopping = True
        self._thread.join(FAREWELL_SECONDS)

    @contextmanager
    def _changing(self) -> Iterator[float]:
        with self._lock:
            yield self._clock()
        self._changed.set()

    def _run(self) -> None:
        while True:
            self._changed.clear()
            with self._lock:
                hertz = self._sequencer.advance(self._clock())
                wake = self._sequencer.next_change
                if self._stopping or (self._closing and not self._sequencer.playing):
                    break
            self._set(hertz)
            self._changed.wait(self._patience(wake))
        self._set(SILENCE)
        try:
            self._release()
        except Exception as error:
            log.warning("The buzzer's pin complained as it closed: %s", error)

    def _patience(self, wake: float | None) -> float | None:
        waits = [] if wake is None else [min(max(wake - self._clock(), 0), threading.TIMEOUT_MAX)]
        if self._sounding is None:
            waits.append(RETRY_SECONDS)
        return min(waits, default=None)

    def _set(self, hertz: float) -> None:
        if hertz == self._sounding:
            return
        try:
            self._sound(hertz)
            self._sounding = hertz
        except Exception as error:
            if self._sounding is not None:
                log.error("The buzzer failed (%s). Run `companion doctor` to check it.", error)
            self._sounding = None
