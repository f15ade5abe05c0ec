"""Guesses where the board is, from the two rows of dice of a starting position or from its outline."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from calibration.arrays import Array, Point, Points
from calibration.dittle import CORNERS, SIZE, Lens, Placement
from calibration.errors import CalibrationError
from companion.phrases import phrase, plural, sentences
from companion.vision.dittle import thresholds
from companion.vision.dittle.geometry import fit_plane, guess_from_floor, guess_from_tops
from companion.vision.pips.finder import SeenDie, find_dice
from hardware.camera import Image

SET_OUT = phrase("Put each side's seven dice on its base row with 6 up.")
_AIM = phrase("Aim the camera at the whole board.")
_MOST_DICE = 3 * 2 * SIZE  # bounds the search
_ENDS = ((0, SIZE - 1), (0, SIZE - 2), (1, SIZE - 1))  # the files of the first and last dice found in a row


class _Row(NamedTuple):
    dice: dict[int, Array]
    """The pixel of the die on each file where one was found."""
    middle: Array
    step: Array
    """From one file to the next."""

    def reversed(self) -> "_Row":
        return _Row({SIZE - 1 - file: at for file, at in self.dice.items()}, self.middle, -self.step)


def starting_dice(image: Image) -> list[SeenDie]:
    """A die that the finder just misses is usually found with the picture upside down."""
    dice = find_dice(image)
    if not SIZE <= sum(die.value == 6 for die in dice) < 2 * SIZE:
        return dice
    right, bottom = image.shape[1] - 1, image.shape[0] - 1
    again = [
        replace(die, at=(right - die.at[0], bottom - die.at[1])) for die in find_dice(image[::-1, ::-1].copy())
    ]
    return dice + [new for new in again if all(math.dist(new.at, die.at) > die.size / 2 for die in dice)]


def guesses_from_dice(dice: Sequence[SeenDie], lens: Lens) -> list[Placement]:
    """There are several when a row lacks a die, which could belong at either end. The squarest comes first."""
    if not dice:
        raise CalibrationError(sentences(phrase("No dice are in view."), SET_OUT, _AIM))
    dice = sorted(dice, key=lambda die: (die.value != 6, -die.confidence))[:_MOST_DICE]
    points, size = np.array([die.at for die in dice]), float(np.median([die.size for die in dice]))
    if size < thresholds.SMALLEST_DIE:
        raise CalibrationError(phrase("The dice are too small to read. Bring the camera closer to the board."))
    pairs = [pair for pair in combinations(_rows(points, size), 2) if _skew(*pair) < thresholds.SKEW]
    if not pairs:
        seen = plural(
            "{count} die is in view, but not two facing rows of seven.",
            "{count} dice are in view, but not two facing rows of seven.",
            len(dice),
        )
        raise CalibrationError(sentences(seen, SET_OUT, _AIM))
    most = max(len(one.dice) + len(other.dice) for one, other in pairs)
    fullest = [(one, other) for one, other in pairs if len(one.dice) + len(other.dice) == most]
    return [
        _between(*pair, size, lens) for pair in sorted(fullest, key=lambda pair: _skew(*pair))[: len(_ENDS) + 1]
    ]


def guesses_from_corners(corners: Sequence[Point], lens: Lens) -> list[Placement]:
    """The owner's outline says where the grid is, but not which edges are the base rows."""
    outline = np.array(corners, float)
    sides = np.roll(outline, -1, axis=0) - outline
    bends = np.linalg.det(np.stack([sides, np.roll(sides, -1, axis=0)], axis=1))
    if len(outline) != len(CORNERS) or not ((bends > 0).all() or (bends < 0).all()):
        raise CalibrationError(
            phrase("Those corners do not outline a board. Drag one to each corner of the 7x7 grid.")
        )
    if np.linalg.norm(sides, axis=1).min() < SIZE * thresholds.SMALLEST_DIE:
        raise CalibrationError(
            phrase("That outline is too small. Drag it round the whole grid, or bring the camera closer.")
        )
    outline = outline if bends[0] > 0 else outline[::-1]
    return [
        guess_from_floor(fit_plane(CORNERS, np.roll(outline, turn, axis=0)), die, lens)
        for turn, die in product(range(2), np.linspace(*thresholds.DIE_SHARES, 5)[1:-1].tolist())
    ]


def _rows(points: Points, size: float) -> list[_Row]:
    """Straight, evenly spaced rows. They may lack dice from the middle, or one from an end."""
    rows, (smallest, largest) = [], thresholds.DIE_SHARES
    for (first, last), (start, end) in product(combinations(points, 2), _ENDS):
        step = (last - first) / (end - start)
        # The far end of a slanted board has smaller squares than the dice's middling size suggests.
        if not smallest <= size / math.hypot(*step) <= largest * math.sqrt(thresholds.SQUARENESS):
            continue
        along, across = np.linalg.solve([(step[0], -step[1]), (step[1], step[0])], (points - first).T)
        files = np.rint(along).astype(int) + start
        fitting = (np.abs(across) < thresholds.OFF_CENTRE) & (files >= start) & (files <= end)
        dice = {int(files[die]): points[die] for die in np.flatnonzero(fitting)} | {start: first, end: last}
        # Without a real gap for the dice it lacks, this is a shorter row stretched.
        whole = (
            len(dice) > end - start or np.diff(np.sort(along[fitting])).max(initial=0) > 2 - thresholds.OFF_CENTRE
        )
        if whole and len(dice) >= SIZE - thresholds.UNREAD_AT_START:
            rows.append(_Row(dice, first + step * (SIZE // 2 - start), step))
    return rows


def _skew(one: _Row, other: _Row) -> float:
    """The cosine of the angle between the rows and the line that joins them, or 1 if they make no square."""
    sides = np.array([one.step, other.step, (other.middle - one.middle) / (SIZE - 1)])
    lengths = np.linalg.norm(sides, axis=1)
    if lengths.max() >= thresholds.SQUARENESS * lengths.min():
        return 1.0
    return float((np.abs(sides[:2] @ sides[2]) / lengths[:2] / lengths[2]).max())


def _between(far: _Row, near: _Row, size: float, lens: Lens) -> Placement:
    if far.step @ near.step < 0:
        near = near.reversed()
    # Files must run left to right for someone who sits at the near row.
    if np.linalg.det([far.step, near.middle - far.middle]) < 0:
        far, near = near, far
    places = [(file + 0.5, y) for y, row in ((0.5, far), (SIZE - 0.5, near)) for file in row.dice]
    tops = fit_plane(np.array(places), np.array([*far.dice.values(), *near.dice.values()]))
    square = np.linalg.norm([far.step, near.step], axis=1).mean()
    return guess_from_tops(tops, float(np.clip(size / square, *thresholds.DIE_SHARES)), lens)
