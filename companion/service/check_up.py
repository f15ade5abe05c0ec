"""What `doctor` would find, from the devices that a running table already holds."""

from collections.abc import Iterator

from companion.core.events import Json
from companion.games import all_games
from companion.phrases import phrase, phrase_in
from companion.service import findings
from companion.service.findings import Finding, Result
from companion.service.loop import Loop
from companion.storage.paths import Home
from companion.storage.settings import salvage_settings

_TITLES = {
    "settings": phrase("Settings"),
    "camera": phrase("The camera"),
    "light": phrase_in("of the room", "Light"),
    "focus": phrase_in("of the camera", "Focus"),
    "button": phrase("The table's button"),
    "buzzer": phrase("The buzzer"),
    "voice": phrase("The table's voice"),
    "disk": phrase("The memory card"),
    "journal": phrase("History"),
}


def check_up(loop: Loop, home: Home) -> list[Json]:
    """Slow: keep it off the loop's thread."""
    titles = {game.name: game.title for game in all_games()} | _TITLES
    return [
        {"check": found.check, "title": titles[found.check], "result": found.result.value, "text": found.text}
        for found in _examine(loop, home)
    ]


def _examine(loop: Loop, home: Home) -> Iterator[Finding]:
    controller, picture = loop.controller, loop.live_picture()
    warnings = dict(controller.notices.warnings)
    if picture is not None:
        yield findings.check_frames(picture, loop.frames_a_second, controller.settings)
    elif loop.feed:
        fault = warnings.get("camera", phrase("The camera has no picture. Check that it is connected."))
        yield Finding("camera", Result.PROBLEM, fault)
    else:
        yield findings.NO_CAMERA
    yield from findings.check_picture(picture)
    for check, subject in (("button", "button"), ("button", "stuck"), ("buzzer", "buzzer")):
        if subject in warnings:
            yield Finding(check, Result.PROBLEM, warnings[subject])
    if controller.voice.fault and controller.voice.audible:
        yield Finding("voice", Result.PROBLEM, controller.voice.fault)
    yield from findings.check_settings(home, salvage_settings(home.settings))
    yield findings.check_disk(home)
    if controller.between_games:
        yield from findings.check_stored(home)
    else:
        # A game needs the processor and the memory more.
        yield Finding(
            "journal", Result.UNCHECKED, phrase("The history and the set-ups are checked between games.")
        )
