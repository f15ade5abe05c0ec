"""A bare grid looks alike after a quarter turn, and nearly so after a slip of one square. Its dice do not."""

from itertools import product

import numpy as np

from calibration.arrays import Array, Matrix, project
from calibration.dittle import CENTRE, CENTRES, SIZE, similarity
from companion.vision.dittle import thresholds
from companion.vision.dittle.sighting import EMPTY, START, UNKNOWN, BoardSighting

QUARTER_TURNS = [similarity(1, 90 * turns, CENTRE) for turns in range(4)]
_MOTIONS = [similarity(shift=slip) @ turn for slip in product((0, -1, 1), repeat=2) for turn in QUARTER_TURNS]


def turn_of_start(seen: BoardSighting) -> int | None:
    """If this is the starting position as seen from any side, the index of its quarter turn."""
    if len(seen.dice) != 2 * SIZE:
        return None
    return next((at for at, turn in enumerate(QUARTER_TURNS) if _agreeing(START, seen, turn) == 2 * SIZE), None)


def correction(before: BoardSighting, seen: BoardSighting) -> Array | None:
    """The motion that puts the dice back on the squares they had, if the board was found the wrong way."""
    counts = [_agreeing(before.cells, seen, motion) for motion in _MOTIONS]
    best = int(np.argmax(counts))
    convincing = counts[best] >= max(counts[0] + thresholds.CLEAR_LEAD, thresholds.MOST_DICE * len(seen.dice))
    return _MOTIONS[best] if convincing else None


def _agreeing(cells: tuple[str, ...], seen: BoardSighting, motion: Matrix) -> int:
    places = np.floor(project(motion, CENTRES)).astype(int).tolist()
    return sum(
        cell not in (EMPTY, UNKNOWN) and 0 <= x < SIZE and 0 <= y < SIZE and seen.cells[y * SIZE + x] == cell
        for cell, (x, y) in zip(cells, places, strict=True)
    )
