"""Shows a live table on the terminal."""

import logging
import sys
from collections.abc import Sequence
from dataclasses import replace

from companion.cli import keyboard, output
from companion.core.events import REPEATS, Event, Json
from companion.errors import CompanionError
from companion.play.table import Table
from companion.service.loop import Loop


def attach(loop: Loop) -> None:
    """Print notices, warnings, events and the game as they change, and take keys."""
    logging.basicConfig(level=logging.INFO, format="%(message)s", stream=sys.stdout)
    screen = _Screen(loop)
    loop.controller.listeners.append(screen.show_events)
    loop.watchers.append(screen.show_game)
    keyboard.listen(loop)


def wait_for_camera(loop: Loop, *, needed: bool) -> None:
    """Take a first frame before the loop runs, so that a missing camera is said before anything starts."""
    if loop.feed:
        with output.status("Opening the camera"):
            fault = loop.feed.step()
        if fault and needed:
            raise fault
        loop.judge_frames()
    elif needed:
        raise CompanionError("This needs a camera, and the camera is set to none. Add --camera auto.")


class _Screen:
    def __init__(self, loop: Loop) -> None:
        self._controller = loop.controller
        self._words = loop.controller.translator
        self._shown: tuple[str, list[Json]] = ("", [])
        self._last_said = ""

    def show_events(self, _: Table, events: Sequence[Event]) -> None:
        for event in events:
            if REPEATS not in event.data:
                output.show_event(replace(event, text=self._words.text(event.text)))
            self._last_said = event.text

    def show_game(self, snapshot: Json) -> None:
        snapshot = self._words.json(snapshot)
        if (setup := snapshot["setup"]) and not setup["summary"] and setup["choices"] != self._shown[1]:
            keyboard.show_choices(setup["choices"])
            self._shown = "", setup["choices"]
        if self._controller.table is None:
            return
        sketch, choices = self._controller.table.referee.sketch(), snapshot["game"]["choices"]
        if sketch not in (self._shown[0], self._last_said):
            output.show(self._words.text(sketch))
        if choices != self._shown[1]:
            keyboard.show_choices(choices)
        self._shown = sketch, choices
