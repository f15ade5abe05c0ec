"""Opens the button, buzzer and camera that the settings name, and wires a live loop to them."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from random import Random, SystemRandom
from tempfile import TemporaryDirectory
from typing import Any

from companion.play.recent_play import RecentPlay
from companion.service.controller import Controller
from companion.service.loop import Loop
from companion.storage.lock import sole_use
from companion.storage.paths import Home
from companion.storage.restore import finish_restore
from companion.storage.settings import NO_PIN, Settings
from hardware.button import Button
from hardware.buzzer import Buzzer, Led, open_bell, open_buzzer, open_led
from hardware.camera import Camera
from hardware.cameras import open_camera
from hardware.errors import HardwareError
from hardware.memory import share_one_heap
from hardware.pins import is_pi, open_pins
from hardware.speaker import AlsaSpeaker

# Python hands a waiting thread the interpreter only this often, and the buzzer's thread must not wait long.
_THREAD_SWITCH_SECONDS = 0.001


def camera_opener(settings: Settings) -> Callable[[], Camera] | None:
    if settings.camera_source == "none":
        return None
    return partial(open_camera, settings.camera_source, fps=settings.camera_fps, mains_hz=settings.camera_mains_hz)


def pins_for(settings: Settings) -> Any:
    return open_pins(settings.gpio_chip if settings.gpio_chip >= 0 else None)


def buzzer_for(settings: Settings, pins: Any, light: Led | None = None) -> Buzzer:
    return open_buzzer(
        settings.buzzer_pin, passive=settings.buzzer_kind == "passive", pin_factory=pins, light=light
    )


def led_for(settings: Settings, pins: Any) -> Led | None:
    return None if settings.led_pin == NO_PIN else open_led(settings.led_pin, pin_factory=pins)


def speaker_for(settings: Settings) -> AlsaSpeaker:
    return AlsaSpeaker(settings.voice_device, settings.voice_piper_model)


@contextmanager
def live_loop(
    home: Home,
    settings: Settings,
    camera: Callable[[], Camera] | None,
    *,
    pins: Any = None,
    chance: Random | None = None,
) -> Iterator[Loop]:
    """A loop that is ready to run, and that SIGTERM or Ctrl-C stops with the buzzer silent.

    `pins` replaces the Pi's own, and its speaker. Away from a Pi, or if a pin cannot be had, the
    terminal's bell is the buzzer.
    """
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    share_one_heap()
    faults: dict[str, str] = {}

    @contextmanager
    def surviving(subject: str) -> Iterator[None]:
        try:
            yield
        except HardwareError as error:
            faults[subject] = str(error)

    finish_restore(home)
    with sole_use(home), ExitStack() as stack:
        speaker = None if pins else stack.enter_context(closing(speaker_for(settings)))
        buzzer: Buzzer | None = None
        with surviving("buzzer"):
            if pins is None and is_pi():
                pins = pins_for(settings)
                stack.callback(pins.close)
            light = None
            with surviving("light"):
                if light := pins and led_for(settings, pins):
                    stack.callback(light.close)
            buzzer = buzzer_for(settings, pins, light) if pins else None
        buzzer = buzzer or open_bell(sys.stderr)
        stack.callback(buzzer.close)
        worker = ThreadPoolExecutor(1, "set-up")
        stack.callback(worker.shutdown, wait=False, cancel_futures=True)
        controller = Controller(
            home, settings, buzzer=buzzer, chance=chance or SystemRandom(), worker=worker, speaker=speaker
        )
        # A disk with no room for even a folder must not stop the table.
        with suppress(OSError):
            scratch = stack.enter_context(TemporaryDirectory(prefix="companion-calls-"))
            encoder = stack.enter_context(ThreadPoolExecutor(1, "recent play"))
            controller.keep_recent_play(RecentPlay(home, Path(scratch), encoder))
        loop = Loop(controller, camera)
        if pins:
            with surviving("button"):
                stack.callback(Button(settings.button_pin, loop.button, pin_factory=pins).close)
        for subject, text in faults.items():
            controller.notices.warn(subject, text)
        for number in (signal.SIGINT, signal.SIGTERM):
            # Only the main thread may set handlers; on any other, its caller stops the loop.
            with suppress(ValueError):
                stack.callback(signal.signal, number, signal.signal(number, lambda *_: loop.stop()))
        yield loop
    if loop.camera_stuck:
        print("companion: The camera is stuck. If starting again does not cure it, reboot.", file=sys.stderr)
        sys.stdout.flush()
        # An ordinary exit would hang in picamera2's own cleanup.
        os._exit(1)
