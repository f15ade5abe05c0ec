"""The generated scenes, kept on disk so that an interrupted run need not draw them again."""

import pickle
from collections.abc import Callable
from pathlib import Path

from tools.pips.chance import Chance
from tools.pips.scene import DicePicture

BATCH = 500


def scenes(folder: Path, draw: Callable[[Chance], DicePicture], count: int) -> list[DicePicture]:
    """The first `count` scenes, which are the same on every run. Empty the folder after changing the generator."""
    folder.mkdir(parents=True, exist_ok=True)
    found: list[DicePicture] = []
    for first in range(0, count, BATCH):
        path = folder / f"{draw.__name__}-{first:06}.pickle"
        if not path.exists():
            print(f"drawing scenes from {first} of {count}", flush=True)
            draft = path.with_suffix(".part")
            draft.write_bytes(pickle.dumps([draw(Chance(number)) for number in range(first, first + BATCH)]))
            draft.replace(path)
        found += pickle.loads(path.read_bytes())
    return found[:count]
