"""`doctor` at a terminal: it opens each device itself. The page has `check_up`, for those of a running table."""

import queue
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from typing import Protocol

from companion.core.events import Sound
from companion.languages.translator import translator
from companion.play.sounds import TUNES
from companion.service import findings
from companion.service.devices import buzzer_for, camera_opener, led_for, pins_for, speaker_for
from companion.service.findings import PRESS_SECONDS, RELEASE_SECONDS, Finding, Result
from companion.service.voice import TEST_WORDS
from companion.storage.paths import Home
from companion.storage.settings import salvage_settings
from hardware.button import Button
from hardware.camera import Image
from hardware.errors import CameraBusyError, CameraStuckError, HardwareError
from hardware.pins import PinFactory, is_pi
from hardware.service import ServiceState
from hardware.speaker import Utterance

SAMPLE_FRAMES = 10

_HELD = "The service is using it. To check it, use More on the page, or run `companion doctor --pause`."


class Owner(Protocol):
    """Whoever is there to press the button and hear the buzzer."""

    def tell(self, text: str) -> None: ...

    def confirms(self, question: str) -> bool: ...


class Doctor:
    def __init__(self, home: Home, service: ServiceState, owner: Owner | None, *, devices_held: bool) -> None:
        self.picture: Image | None = None
        self.camera_stuck = False
        self._home, self._service, self._owner = home, service, owner
        self._devices_held = devices_held
        self._settings = salvage_settings(home.settings)

    def examine(self) -> Iterator[Finding]:
        yield from self._check_service()
        yield from findings.check_settings(self._home, self._settings)
        yield self._check_camera()
        yield from findings.check_picture(self.picture)
        yield from self._check_pins()
        yield self._check_voice()
        yield findings.check_disk(self._home)
        yield from findings.check_stored(self._home)

    def _check_service(self) -> Iterator[Finding]:
        if self._service is ServiceState.RUNNING:
            yield Finding("service", Result.OK, "It is running.")
        elif self._service is ServiceState.STOPPED:
            yield Finding(
                "service", Result.UNCHECKED, "It is stopped; `sudo systemctl start companion` starts it."
            )
        elif self._service is ServiceState.FAILING:
            cure = "`journalctl -u companion -e` says why. If the camera is to blame, reboot."
            yield Finding("service", Result.PROBLEM, f"It keeps stopping. {cure}")

    def _check_camera(self) -> Finding:
        opener = camera_opener(self._settings)
        if opener is None:
            return findings.NO_CAMERA
        try:
            with closing(opener()) as camera:
                first = last = camera.capture()
                for _ in range(SAMPLE_FRAMES):
                    last = camera.capture()
                self.picture = last.image
        except CameraBusyError as error:
            return self._unavailable("camera", error)
        except HardwareError as error:
            self.camera_stuck = isinstance(error, CameraStuckError)
            return Finding("camera", Result.PROBLEM, str(error))
        fps = SAMPLE_FRAMES / max(last.time - first.time, 1e-3)
        return findings.check_frames(last.image, fps, self._settings)

    def _check_pins(self) -> Iterator[Finding]:
        if not is_pi():
            yield Finding("buzzer", Result.UNCHECKED, "This is not a Pi, so the terminal's bell stands in.")
            yield Finding("button", Result.UNCHECKED, "This is not a Pi, so the Enter key stands in.")
            return
        try:
            pins = pins_for(self._settings)
        except HardwareError as error:
            yield from (Finding(part, Result.PROBLEM, str(error)) for part in ("buzzer", "button"))
            return
        with closing(pins):
            for part, check in (("buzzer", self._check_buzzer), ("button", self._check_button)):
                try:
                    yield check(pins)
                except HardwareError as error:
                    yield self._unavailable(part, error)

    def _check_buzzer(self, pins: PinFactory) -> Finding:
        with ExitStack() as stack:
            if light := led_for(self._settings, pins):
                stack.callback(light.close)
            stack.enter_context(closing(buzzer_for(self._settings, pins, light))).play(TUNES[Sound.READY])
        where = f"GPIO{self._settings.buzzer_pin}"
        if self._owner is None:
            sent = f"Three notes were sent to {where}. Run this at a terminal to confirm them."
            return Finding("buzzer", Result.UNCHECKED, sent)
        if self._owner.confirms("Did the buzzer sound three times, then stop?"):
            return Finding("buzzer", Result.OK, f"It sounds, on {where}.")
        return findings.buzzer_unheard(self._settings.buzzer_pin)

    def _check_button(self, pins: PinFactory) -> Finding:
        edges: queue.SimpleQueue[bool] = queue.SimpleQueue()
        pin = self._settings.button_pin
        with closing(Button(pin, edges.put, pin_factory=pins)):
            if not edges.empty():
                return findings.button_stuck(pin)
            if self._owner is None:
                up = f"It is up, on GPIO{pin}. Run this at a terminal to try a press."
                return Finding("button", Result.UNCHECKED, up)
            self._owner.tell("Tap the button.")
            if not _arrives(edges, PRESS_SECONDS):
                return findings.button_unfelt(pin)
            if not _arrives(edges, RELEASE_SECONDS):
                return findings.button_stuck(pin)
        return findings.button_works(pin)

    def _check_voice(self) -> Finding:
        settings, language = self._settings, self._settings.table_language
        with closing(speaker_for(settings)) as speaker:
            if not speaker.present:
                return Finding("voice", Result.UNCHECKED, "There is no speaker. To hear the calls, plug one in.")
            if settings.voice_muted or not settings.voice_volume:
                return Finding("voice", Result.UNCHECKED, "It is muted. Turn it on under More on the page.")
            try:
                speaker.say(
                    Utterance(translator(language).text(TEST_WORDS), language, settings.voice_volume)
                ).result()
            except HardwareError as error:
                return Finding("voice", Result.PROBLEM, str(error))
            sent = f"A greeting was sent to {speaker.device}, at volume {settings.voice_volume}."
        if self._owner is None:
            return Finding("voice", Result.UNCHECKED, sent)
        if self._owner.confirms("Did the table say hello?"):
            return Finding("voice", Result.OK, sent)
        return Finding("voice", Result.PROBLEM, f"{sent} Check the speaker's power, its plug and its own volume.")

    def _unavailable(self, part: str, error: HardwareError) -> Finding:
        if self._devices_held:
            return Finding(part, Result.UNCHECKED, _HELD)
        return Finding(part, Result.PROBLEM, str(error))


def _arrives(edges: queue.SimpleQueue[bool], seconds: float) -> bool:
    with suppress(queue.Empty):
        edges.get(timeout=seconds)
        return True
    return False
