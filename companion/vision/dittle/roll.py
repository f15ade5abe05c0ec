"""The opening roll: two loose dice of each colour."""

from collections import Counter

import numpy as np

from calibration.dittle import CENTRES, SIZE, Array, Placement, project
from companion.vision.dittle.reader import SIDES
from companion.vision.dittle.sighting import START, BoardSighting, RolledDie
from companion.vision.dittle.silhouettes import BASE_ROWS
from companion.vision.dittle.tops import loose_shade
from companion.vision.pips.finder import find_dice
from hardware.camera import Image

_DICE_EACH = 2
_SAME_DIE = 0.5  # squares
_LOOSE_WEIGHTS = np.array([1.0, 0.2, 0.2, 0.2])  # the light off the board is not known


def _at_home(seen: BoardSighting) -> list[int]:
    return [index for index in BASE_ROWS.tolist() if seen.cells[index] == START[index]]


def _counts_at_home(seen: BoardSighting) -> set[int]:
    counts = Counter(START[index][0] for index in _at_home(seen))
    return {counts[side] for side in SIDES}


def may_be_rolling(seen: BoardSighting) -> bool:
    """Each side has taken two dice from its row."""
    return _counts_at_home(seen) == {SIZE - _DICE_EACH}


def play_has_begun(seen: BoardSighting) -> bool:
    """All the dice are on squares, and a side has moved just one; or more are out than a roll takes."""
    one_moved = len(seen.dice) == len(BASE_ROWS) and SIZE - 1 in _counts_at_home(seen)
    return one_moved or len(seen.dice) - len(_at_home(seen)) > len(SIDES) * _DICE_EACH


def read_roll(image: Image, placement: Placement, seen: BoardSighting, shades: Array) -> tuple[RolledDie, ...]:
    to_board, waiting = np.linalg.inv(placement.tops), CENTRES[_at_home(seen)]
    roll = []
    for die in find_dice(image):
        at = project(to_board, placement.lens.straightened(die.at))
        if (np.abs(waiting - at).max(axis=1) < _SAME_DIE).any():
            continue
        if die.value is None:
            return ()
        distances = np.linalg.norm(
            (shades - loose_shade(image, die.at, die.size, die.value)) * _LOOSE_WEIGHTS, axis=1
        )
        roll.append(
            RolledDie(SIDES[distances.argmin()], die.value, (round(float(at[0]), 1), round(float(at[1]), 1)))
        )
    return tuple(sorted(roll)) if sorted(die.side for die in roll) == sorted(SIDES * _DICE_EACH) else ()
