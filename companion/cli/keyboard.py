"""The terminal as the button, for a machine that has none."""

import threading
from concurrent.futures import Future
from contextlib import suppress

from calibration.schema import to_json
from companion.core.events import HOLD, REDO, TAP, UNDO, Command, Json, QuestionError
from companion.service.loop import Loop

_STANDARD_INPUT = 0
KEYS = "Enter is the button. Type h to hold, a number to choose, o to overrule, u to undo, y to redo, q to quit."


def listen(loop: Loop) -> None:
    """Reads lines on a thread of its own until input ends."""
    threading.Thread(target=_Keyboard(loop).run, name="keyboard", daemon=True).start()


def show_choices(choices: list[Json]) -> None:
    for number, choice in enumerate(choices, 1):
        print(f"  {number}: {choice['label']}", flush=True)


class _Keyboard:
    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._overrules: list[Json] = []

    def run(self) -> None:
        # Unbuffered: a thread blocked inside sys.stdin's lock would abort Python's exit.
        with suppress(OSError), open(_STANDARD_INPUT, "rb", buffering=0, closefd=False) as lines:
            for line in lines:
                self.type(line.decode(errors="replace").strip().lower())

    def type(self, word: str) -> None:
        snapshot = self._loop.controller.translator.json(self._loop.snapshot)
        setup = snapshot["setup"]
        game = snapshot["game"] or {"choices": setup["choices"] if setup else [], "events": []}
        choices, self._overrules = self._overrules or game["choices"], []
        numbered = {str(n): Command(choice["command"], choice["args"]) for n, choice in enumerate(choices, 1)}
        if command := {"": TAP, "h": HOLD, "u": Command(UNDO), "y": Command(REDO), **numbered}.get(word):
            self._loop.ask(command).add_done_callback(self._show_refusal)
        elif word == "o":
            self._overrules = next((e["overrules"] for e in reversed(game["events"]) if e["call"]), [])
            show_choices(self._overrules)
        elif word == "r" and setup:
            self._overrules = [
                {"label": one["title"], "command": "retake", "args": {"picture": one["name"]}}
                for one in setup["pictures"]
            ]
            show_choices(self._overrules)
        elif word == "a":
            self._loop.admit()
        elif word == "q":
            self._loop.stop()
        else:
            print(KEYS, flush=True)

    def _show_refusal(self, answer: Future[None]) -> None:
        words = self._loop.controller.translator
        if refusal := answer.exception():
            print(words.text(str(refusal)), flush=True)
        if isinstance(refusal, QuestionError):
            self._overrules = words.json(to_json(list(refusal.choices)))
            show_choices(self._overrules)
