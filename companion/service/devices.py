"""Opens the button, buzzer and camera that the settings name, and wires a live loop to them."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from random import Random, SystemRandom
from typing import Any

from companion.service.controller import Controller
from companion.service.loop import Loop
from companion.storage.lock import sole_use
from companion.storage.paths import Home
from companion.storage.restore import finish_restore
from companion.storage.settings import Settings
from hardware.button import Button
from hardware.buzzer import Buzzer, open_bell, open_buzzer
from hardware.camera import Camera
from hardware.cameras import open_camera
from hardware.errors import HardwareError
from hardware.memory import share_one_heap
from hardware.pins import is_pi, open_pins

# Python hands a waiting thread the interpreter only this often, and the buzzer's thread must not wait long.
_THREAD_SWITCH_SECONDS = 0.001


def camera_opener(settings: Settings) -> Callable[[], Camera] | None:
    if settings.camera_source == "none":
        return None
    return partial(open_camera, settings.camera_source, fps=settings.camera_fps, mains_hz=settings.camera_mains_hz)


def pins_for(settings: Settings) -> Any:
    return open_pins(settings.gpio_chip if settings.gpio_chip >= 0 else None)


def buzzer_for(settings: Settings, pins: Any) -> Buzzer:
    return open_buzzer(settings.buzzer_pin, passive=settings.buzzer_kind == "passive", pin_factory=pins)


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

    `pins` replaces the Pi's own. Away from a Pi, or if a pin cannot be had, the terminal's bell is the buzzer.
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
        buzzer: Buzzer | None = None
        with surviving("buzzer"):
            if pins is None and is_pi():
                pins = pins_for(settings)
                stack.callback(pins.close)
            buzzer = buzzer_for(settings, pins) if pins else None
        buzzer = buzzer or open_bell(sys.stderr)
        stack.callback(buzzer.close)
        worker = ThreadPoolExecutor(1, "set-up")
        stack.callback(worker.shutdown, wait=False, cancel_futures=True)
        controller = Controller(home, settings, buzzer=buzzer, chance=chance or SystemRandom(), worker=worker)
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
