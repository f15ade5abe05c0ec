"""The generated scenes, kept on disk so that an interrupted run need not draw them again."""

import pickle
from collections.abc import Callable
from pathlib import Path

from tools.pips.luck import Luck
from tools.pips.scene import Scene

SHELF = 500


def scenes(folder: Path, draw: Callable[[Luck], Scene], count: int) -> list[Scene]:
    """The first `count` scenes, which are the same on every run. Empty the folder after changing the generator."""
    folder.mkdir(parents=True, exist_ok=True)
    found: list[Scene] = []
    for first in range(0, count, SHELF):
        path = folder / f"{draw.__name__}-{first:06}.pickle"
        if not path.exists():
            print(f"drawing scenes from {first} of {count}", flush=True)
            draft = path.with_suffix(".part")
            draft.write_bytes(pickle.dumps([draw(Luck(number)) for number in range(first, first + SHELF)]))
            draft.replace(path)
        found += pickle.loads(path.read_bytes())
    return found[:count]
