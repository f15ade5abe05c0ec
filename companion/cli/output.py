"""Results go to standard output, and progress to standard error."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from companion.errors import CompanionError
from companion.events import Event, Json

_CLEAR_LINE = "\r\x1b[K"


def show(line: str) -> None:
    progress("")
    print(line, flush=True)


def show_json(value: Json) -> None:
    show(json.dumps(value))


def show_event(event: Event) -> None:
    show(f"{int(event.t // 60):3}:{event.t % 60:04.1f}  {event.text}")


def progress(text: str) -> None:
    """One line that rewrites itself, on a terminal only."""
    if sys.stderr.isatty():
        print(_CLEAR_LINE + text, end="", file=sys.stderr, flush=True)


def refuse_to_overwrite(target: Path, inputs: Sequence[Path]) -> None:
    if target.exists() and any(path.exists() and target.samefile(path) for path in inputs):
        raise CompanionError(f"Writing {target} would overwrite an input. Choose another name.")
