"""Checks on each part of the table, every one ending in what to do about it."""

import os
import queue
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Protocol

from companion.core.events import Sound
from companion.errors import CompanionError
from companion.games import all_games
from companion.games.game import Game
from companion.languages.translator import translator
from companion.play.sounds import TUNES
from companion.service.devices import buzzer_for, camera_opener, led_for, pins_for, speaker_for
from companion.service.voice import TEST_WORDS
from companion.storage.damage import find_damage
from companion.storage.paths import Home
from companion.storage.profiles import open_observer
from companion.storage.settings import salvage_settings
from companion.vision.light import BLURRED, advise
from hardware.button import Button
from hardware.camera import Image
from hardware.errors import CameraBusyError, CameraStuckError, HardwareError
from hardware.pins import PinFactory, is_pi
from hardware.service import ServiceState
from hardware.speaker import Utterance

PRESS_SECONDS = 15.0
RELEASE_SECONDS = 5.0
SAMPLE_FRAMES = 10
SLOWEST_SHARE_OF_FPS = 0.6
LEAST_FREE_MB = 200

_HELD = "The service is using it. To check it, run `companion doctor --pause`."


class Result(StrEnum):
    OK = "ok"
    UNCHECKED = "unchecked"
    PROBLEM = "problem"


@dataclass(frozen=True)
class Finding:
    check: str
    result: Result
    text: str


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
        yield from self._check_settings()
        yield self._check_camera()
        yield from _check_picture(self.picture)
        yield from self._check_pins()
        yield self._check_voice()
        yield self._check_disk()
        yield self._check_journal()
        # Games from one box share a profile, which is known by the first of them.
        yield from (self._check_profile(game) for game in all_games() if game.name == game.set_name)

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

    def _check_settings(self) -> Iterator[Finding]:
        path, problems = self._home.settings, self._settings.problems
        yield from (Finding("settings", Result.PROBLEM, problem) for problem in problems)
        if not problems:
            text = f"{path} is sound." if _exists(path) else f"The defaults apply. To change one, write {path}."
            yield Finding("settings", Result.OK, text)

    def _check_camera(self) -> Finding:
        opener = camera_opener(self._settings)
        if opener is None:
            return Finding(
                "camera", Result.UNCHECKED, 'The settings say there is none. To use one, choose "auto".'
            )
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
        text = f"{last.image.shape[1]}x{last.image.shape[0]}, {fps:.0f} frames a second."
        if fps < SLOWEST_SHARE_OF_FPS * self._settings.camera_fps:
            return Finding("camera", Result.PROBLEM, f"{text} That is slow. Add light, and do without a USB hub.")
        return Finding("camera", Result.OK, text)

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
                    yield Finding(part, *check(pins))
                except HardwareError as error:
                    yield self._unavailable(part, error)

    def _check_buzzer(self, pins: PinFactory) -> tuple[Result, str]:
        with ExitStack() as stack:
            if light := led_for(self._settings, pins):
                stack.callback(light.close)
            stack.enter_context(closing(buzzer_for(self._settings, pins, light))).play(TUNES[Sound.READY])
        where = f"GPIO{self._settings.buzzer_pin}"
        if self._owner is None:
            return Result.UNCHECKED, f"Three notes were sent to {where}. Run this at a terminal to confirm them."
        if self._owner.confirms("Did the buzzer sound three times, then stop?"):
            return Result.OK, f"It sounds, on {where}."
        other = "active" if self._settings.buzzer_kind == "passive" else "passive"
        return Result.PROBLEM, (
            f"Check its wires to {where}, and which way round it and the transistor are. "
            f'If it only clicked or rasped, put kind = "{other}" under [buzzer] in the settings.'
        )

    def _check_button(self, pins: PinFactory) -> tuple[Result, str]:
        edges: queue.SimpleQueue[bool] = queue.SimpleQueue()
        where = f"GPIO{self._settings.button_pin}"
        stuck = f"It is stuck down. Free it; if it has four legs, join {where} and ground to diagonal ones."
        with closing(Button(self._settings.button_pin, edges.put, pin_factory=pins)):
            if not edges.empty():
                return Result.PROBLEM, stuck
            if self._owner is None:
                return Result.UNCHECKED, f"It is up, on {where}. Run this at a terminal to try a press."
            self._owner.tell("Tap the button.")
            if not _arrives(edges, PRESS_SECONDS):
                return Result.PROBLEM, f"No press was felt. Check that it joins {where} to ground."
            if not _arrives(edges, RELEASE_SECONDS):
                return Result.PROBLEM, stuck
        return Result.OK, f"It works, on {where}."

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

    def _check_disk(self) -> Finding:
        folder = self._home.folder
        try:
            existing = next(path for path in (folder, *folder.parents) if path.exists())
            free_mb = shutil.disk_usage(existing).free // 10**6
            if free_mb < LEAST_FREE_MB:
                cure = "Delete old recordings, or run `sudo apt clean`."
                return Finding("disk", Result.PROBLEM, f"Only {free_mb} MB is free in {folder}. {cure}")
            with tempfile.TemporaryFile(dir=existing, buffering=0) as probe:
                probe.write(b"probe")
        except OSError as error:
            cure = (
                "Run `sudo adduser $USER companion` and log in again, or set COMPANION_HOME to a folder of yours."
                if isinstance(error, PermissionError)
                else "Check the path. A memory card that has turned read-only is failing: replace it."
            )
            return Finding("disk", Result.PROBLEM, f"Cannot write in {folder}: {error.strerror}. {cure}")
        return Finding("disk", Result.OK, f"{free_mb:,} MB is free in {folder}.")

    def _check_journal(self) -> Finding:
        if not _exists(self._home.journal):
            return Finding("journal", Result.OK, "No game has been stored yet.")
        if damage := find_damage(self._home.journal):
            return Finding("journal", Result.PROBLEM, damage)
        return Finding("journal", Result.OK, "No damage was found.")

    def _check_profile(self, game: Game) -> Finding:
        path = self._home.profile(game.set_name)
        if not _exists(path):
            cure = f"To play it, set it up on the page or with `companion calibrate {game.name}`."
            return Finding(game.set_name, Result.UNCHECKED, f"There is no profile yet. {cure}")
        try:
            open_observer(game, path)
        except CompanionError as error:
            return Finding(game.set_name, Result.PROBLEM, str(error))
        return Finding(game.set_name, Result.OK, "Its profile is sound.")


def _check_picture(picture: Image | None) -> Iterator[Finding]:
    if picture is None:
        yield from (Finding(check, Result.UNCHECKED, "It needs the camera.") for check in ("light", "focus"))
        return
    advice = advise(picture)
    if advice and advice != [BLURRED]:
        yield Finding("light", Result.PROBLEM, " ".join(advice))
        yield Finding("focus", Result.UNCHECKED, "Put the light right first.")
        return
    yield Finding("light", Result.OK, "There is enough, and not too much.")
    if advice:
        yield Finding("focus", Result.PROBLEM, BLURRED)
    else:
        yield Finding(
            "focus", Result.OK, "No blur was found. A bare table shows none, so try with a game laid out."
        )


def _arrives(edges: queue.SimpleQueue[bool], seconds: float) -> bool:
    with suppress(queue.Empty):
        edges.get(timeout=seconds)
        return True
    return False


def _exists(path: Path) -> bool:
    """A folder that cannot be entered is the disk check's to report."""
    return os.path.lexists(path)
