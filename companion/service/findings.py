"""The checks that `doctor` and the page share. Each finding ends in what to do about it."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from companion.errors import CompanionError
from companion.games import all_games
from companion.games.game import Game
from companion.phrases import phrase, sentences
from companion.storage.damage import find_damage
from companion.storage.paths import Home
from companion.storage.profiles import open_observer
from companion.storage.settings import Settings
from companion.vision.light import BLURRED, advise
from hardware.camera import Image

PRESS_SECONDS = 15.0
RELEASE_SECONDS = 5.0
SLOWEST_SHARE_OF_FPS = 0.6
LEAST_FREE_MB = 200


class Result(StrEnum):
    OK = "ok"
    UNCHECKED = "unchecked"
    PROBLEM = "problem"


@dataclass(frozen=True)
class Finding:
    check: str
    result: Result
    text: str


NO_CAMERA = Finding("camera", Result.UNCHECKED, phrase("The settings say that there is no camera."))


def button_works(pin: int) -> Finding:
    return Finding("button", Result.OK, phrase("The button works, on GPIO{pin}.", pin=pin))


def button_unfelt(pin: int) -> Finding:
    text = phrase("No press was felt. Check that the button joins GPIO{pin} to ground.", pin=pin)
    return Finding("button", Result.PROBLEM, text)


def button_stuck(pin: int) -> Finding:
    text = phrase(
        "It is stuck down. Free it; if it has four legs, join GPIO{pin} and ground to diagonal ones.", pin=pin
    )
    return Finding("button", Result.PROBLEM, text)


def buzzer_unheard(pin: int) -> Finding:
    text = phrase(
        "Check its wires to GPIO{pin}, and which way round it and the transistor are. "
        "If it only clicked or rasped, choose the other kind of buzzer in the settings.",
        pin=pin,
    )
    return Finding("buzzer", Result.PROBLEM, text)


def check_settings(home: Home, settings: Settings) -> Iterator[Finding]:
    yield from (Finding("settings", Result.PROBLEM, problem) for problem in settings.problems)
    if not settings.problems:
        yield Finding("settings", Result.OK, phrase("No mistake was found in {path}.", path=home.settings))


def check_frames(picture: Image, fps: float | None, settings: Settings) -> Finding:
    if fps is None:
        return Finding("camera", Result.OK, phrase("It gives a picture."))
    height, width = picture.shape[:2]
    text = phrase("{width}x{height}, {fps} frames a second.", width=width, height=height, fps=round(fps))
    if fps < SLOWEST_SHARE_OF_FPS * settings.camera_fps:
        cure = phrase("That is slow. Add light, and do without a USB hub.")
        return Finding("camera", Result.PROBLEM, sentences(text, cure))
    return Finding("camera", Result.OK, text)


def check_picture(picture: Image | None) -> Iterator[Finding]:
    if picture is None:
        unseen = phrase("It needs the camera.")
        yield from (Finding(check, Result.UNCHECKED, unseen) for check in ("light", "focus"))
        return
    advice = advise(picture)
    if advice and advice != [BLURRED]:
        yield Finding("light", Result.PROBLEM, sentences(*advice))
        yield Finding("focus", Result.UNCHECKED, phrase("Put the light right first."))
        return
    yield Finding("light", Result.OK, phrase("There is enough light, and not too much."))
    if advice:
        yield Finding("focus", Result.PROBLEM, BLURRED)
    else:
        text = phrase("No blur was found. A bare table shows none, so try with a game laid out.")
        yield Finding("focus", Result.OK, text)


def check_disk(home: Home) -> Finding:
    folder = home.folder
    try:
        existing = next(path for path in (folder, *folder.parents) if path.exists())
        free_mb = shutil.disk_usage(existing).free // 10**6
        if free_mb < LEAST_FREE_MB:
            text = phrase(
                "Only {size} MB is free in {folder}. Delete old games or recordings.", size=free_mb, folder=folder
            )
            return Finding("disk", Result.PROBLEM, text)
        with tempfile.TemporaryFile(dir=existing, buffering=0) as probe:
            probe.write(b"probe")
    except OSError as error:
        fault = phrase("Cannot write in {folder}: {reason}.", folder=folder, reason=error.strerror)
        cure = (
            phrase(
                "Run `sudo adduser $USER companion` and log in again, or set COMPANION_HOME to a folder of yours."
            )
            if isinstance(error, PermissionError)
            else phrase("Check the path. A memory card that has turned read-only is failing: replace it.")
        )
        return Finding("disk", Result.PROBLEM, sentences(fault, cure))
    return Finding("disk", Result.OK, phrase("{size} MB is free in {folder}.", size=free_mb, folder=folder))


def check_stored(home: Home) -> Iterator[Finding]:
    """Slow: it reads every game and every profile."""
    yield _check_journal(home)
    # Games from one box share a profile, which is known by the first of them.
    yield from (_check_profile(home, game) for game in all_games() if game.name == game.set_name)


def _check_journal(home: Home) -> Finding:
    # `lexists` never raises, and a folder that cannot be entered is the disk check's to report.
    if not os.path.lexists(home.journal):
        return Finding("journal", Result.OK, phrase("No game has been stored yet."))
    if damage := find_damage(home.journal):
        return Finding("journal", Result.PROBLEM, damage)
    return Finding("journal", Result.OK, phrase("No damage was found."))


def _check_profile(home: Home, game: Game) -> Finding:
    path = home.profile(game.set_name)
    if not os.path.lexists(path):
        text = phrase(
            "{game} is not set up yet. Use the page, or run `companion calibrate {name}`.",
            game=game.title,
            name=game.name,
        )
        return Finding(game.set_name, Result.UNCHECKED, text)
    try:
        open_observer(game, path)
    except CompanionError as error:
        return Finding(game.set_name, Result.PROBLEM, str(error))
    return Finding(game.set_name, Result.OK, phrase("No damage was found."))
