"""Results go to standard output, and progress to standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TypeVar

from companion.core.events import Event, Json
from companion.errors import CompanionError

T = TypeVar("T")


def show(line: str) -> None:
    bars = sys.modules.get("tqdm")
    with bars.tqdm.external_write_mode() if bars else nullcontext():
        print(line, flush=True)


def show_json(value: Json) -> None:
    show(json.dumps(value))


def show_event(event: Event) -> None:
    show(f"{int(event.t // 60):3}:{event.t % 60:04.1f}  {event.text}")


def counted(items: Iterable[T], unit: str, total: int) -> Iterable[T]:
    """The items, with a bar on a terminal. Elsewhere tqdm is not even imported. A total of 0 is unknown."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, unit=unit, total=total or None, leave=False)


@contextmanager
def status(text: str = "") -> Iterator[Callable[[str], None]]:
    """A passing line on a terminal. Yields the way to rewrite it."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from tqdm import tqdm

    with tqdm(desc=text, bar_format="{desc}", leave=False) as line:
        yield line.set_description_str


def refuse_to_overwrite(target: Path, inputs: Sequence[Path]) -> None:
    if target.exists() and any(path.exists() and target.samefile(path) for path in inputs):
        raise CompanionError(f"Writing {target} would overwrite an input. Choose another name.")
