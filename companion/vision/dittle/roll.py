"""The opening roll: two loose dice of each colour."""

import numpy as np

from calibration.arrays import Array, project
from calibration.dittle import CENTRES, SIZE, Placement
from companion.vision.dittle.sighting import EMPTY, SIDES, START, UNKNOWN, BoardSighting, RolledDie
from companion.vision.dittle.silhouettes import BASE_ROWS
from companion.vision.dittle.tops import loose_shade, shade_distances
from companion.vision.pips.finder import find_dice
from hardware.camera import Image

_DICE_EACH = 2
_ROWS = BASE_ROWS.reshape(2, SIZE).tolist()
_FORWARD = SIZE, -SIZE


def may_be_rolling(seen: BoardSighting) -> bool:
    """Each side has taken two dice from its row."""
    return all(len(_waiting(seen, row)) == SIZE - _DICE_EACH for row in _ROWS)


def play_has_begun(seen: BoardSighting) -> bool:
    """More dice are out than a roll takes, or each side has tilted just one forward.

    One die on a square proves nothing, since a roll may be put on the board a die at a time.
    """
    out = [index for index, cell in enumerate(seen.cells) if cell not in (EMPTY, UNKNOWN, START[index])]
    both_tilted = all(
        any(seen.cells[home] == EMPTY and seen.cells[home + forward] == f"{START[home][0]}3" for home in row)
        for row, forward in zip(_ROWS, _FORWARD, strict=True)
    )
    return len(out) > len(SIDES) * _DICE_EACH or (len(out) == len(SIDES) and both_tilted)


def read_roll(image: Image, placement: Placement, seen: BoardSighting, shades: Array) -> tuple[RolledDie, ...]:
    """The four dice that have left their rows, on the board or beside it. Empty unless all can be read."""
    waiting = [index for row in _ROWS for index in _waiting(seen, row)]
    if len(seen.dice) == len(BASE_ROWS):  # all are on squares, which saves searching the picture
        on_squares = [(cell, CENTRES[index]) for index, cell in enumerate(seen.cells) if index not in waiting]
        roll = [_rolled(cell[0], int(cell[1]), at) for cell, at in on_squares if cell not in (EMPTY, UNKNOWN)]
    else:
        roll = _loose_dice(image, placement, CENTRES[waiting], shades)
    return tuple(sorted(roll)) if sorted(die.side for die in roll) == sorted(SIDES * _DICE_EACH) else ()


def _waiting(seen: BoardSighting, row: list[int]) -> list[int]:
    """The squares of a row that still hold their dice. A thrown die may have come to rest too near one to tell."""
    read = [index for index in row if seen.cells[index] == START[index]]
    possible = [index for index in row if seen.cells[index] in (START[index], UNKNOWN)]
    return possible if len(possible) == SIZE - _DICE_EACH else read


def _loose_dice(image: Image, placement: Placement, waiting: Array, shades: Array) -> list[RolledDie]:
    to_board, roll = np.linalg.inv(placement.tops), []
    for die in find_dice(image):
        at = project(to_board, placement.lens.straightened(die.at))
        if (np.abs(waiting - at).max(axis=1) < 0.5).any():
            continue
        if die.value is None:
            return []
        side = SIDES[shade_distances(shades, loose_shade(image, die.at, die.size, die.value)).argmin()]
        roll.append(_rolled(side, die.value, at))
    return roll


def _rolled(side: str, value: int, at: Array) -> RolledDie:
    return RolledDie(side, value, (round(float(at[0]), 1), round(float(at[1]), 1)))
