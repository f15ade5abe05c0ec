"""Finds the starting position in a picture, and learns the set from it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from calibration.dittle import (
    CENTRE,
    CENTRES,
    CORNERS,
    SHADE_FEATURES,
    SIZE,
    Array,
    DittleSet,
    Lens,
    Placement,
    project,
    similarity,
)
from calibration.errors import CalibrationError
from companion.vision.base import Point
from companion.vision.dittle.picture import Picture
from companion.vision.dittle.reader import Reader
from companion.vision.dittle.sighting import SQUARES, START, UNKNOWN
from companion.vision.dittle.silhouettes import BASE_ROWS
from companion.vision.dittle.survey import fit_plane, guess_from_floor, guess_from_tops, survey
from companion.vision.dittle.tops import Top, TopsView
from companion.vision.pips.finder import SeenDie, find_dice
from hardware.camera import Image

SMALLEST_DIE = 20  # pixels
_SET_OUT = "Put each side's seven dice on its base row with 6 up"
_MOST_DICE = 40
_DIE_SHARES = (0.45, 1.1)  # of a square
_ROW_SLACK = np.array([0.45, 0.3])  # squares, along a row and across it
_FEWEST_IN_A_ROW = 5
_GAP = 1.7  # squares
_SQUARENESS = 1.45
_TRIED_DIE_SHARES = (0.75, 0.6, 0.9)
_ALIKE_SHADES = 0.35


def learn_set(image: Image, corners: Sequence[Point] = ()) -> DittleSet:
    """Raises CalibrationError, saying what is wrong, unless the set reads its own picture."""
    return learn_near(image, _from_corners(image, corners) if corners else locate(image, _starting_dice(image)))


def learn_near(image: Image, guess: Placement) -> DittleSet:
    """`guess` has the dice on ranks 1 and 7, either way round."""
    picture = Picture(image, guess)
    for _ in range(2):
        tops = TopsView(picture, guess).read(BASE_ROWS.tolist())
        guess = _refitted(guess, tops)
    tops = TopsView(picture, guess).read(BASE_ROWS.tolist())
    _check_seen(tops)
    centres = guess.lens.bent(project(guess.tops, [top.centre for top in tops]))
    black, white = np.split(np.array([top.shade for top in tops])[:, 1:].mean(axis=1), 2)
    if np.median(black) > np.median(white):
        guess, centres = guess.moved(similarity(1, 180, CENTRE)), centres[::-1]

    placement = survey(image, centres, guess)
    picture = Picture(image, placement)
    unshaded = DittleSet(placement, picture.board(placement.floor), np.zeros((2, SHADE_FEATURES)))
    black, white = np.split(Reader(unshaded).read(picture, placement).shades[BASE_ROWS], 2)
    learned = replace(unshaded, shades=np.median([white, black], axis=1))
    _check(learned, picture)
    return learned


def locate(image: Image, dice: Sequence[SeenDie]) -> Placement:
    """A first placement, from two facing rows of dice."""
    if not dice:
        raise CalibrationError(f"No dice are in view. {_SET_OUT}, and aim the camera at the whole board.")
    dice = sorted(dice, key=lambda die: (die.value != 6, -die.confidence))[:_MOST_DICE]
    points, size = np.array([die.at for die in dice]), float(np.median([die.size for die in dice]))
    if size < SMALLEST_DIE:
        raise CalibrationError("The dice are too small to read. Bring the camera closer to the board.")
    pairs = [pair for pair in combinations(_rows(points, size), 2) if _face_each_other(points, *pair)]
    if not pairs:
        raise CalibrationError(
            f"{len(dice)} dice are in view, but not two facing rows of seven. {_SET_OUT}, all in the picture."
        )
    far, near = max(pairs, key=lambda pair: len(pair[0]) + len(pair[1]))
    if np.dot(_run(points, far), _run(points, near)) < 0:
        near = {SIZE - 1 - file: die for file, die in near.items()}
    # Files must run left to right for someone who sits at the near row.
    if np.linalg.det([_run(points, far), points[near[0]] - points[far[0]]]) < 0:
        far, near = near, far
    places = [(file + 0.5, y) for y, row in ((0.5, far), (SIZE - 0.5, near)) for file in row]
    tops = fit_plane(np.array(places), points[[*far.values(), *near.values()]])
    square = np.linalg.norm([_run(points, far), _run(points, near)], axis=1).mean() / (SIZE - 1)
    return guess_from_tops(tops, float(np.clip(size / square, *_DIE_SHARES)), Lens(image.shape[1], image.shape[0]))


def _starting_dice(image: Image) -> list[SeenDie]:
    """A die that the finder just misses is usually found with the picture upside down."""
    dice = find_dice(image)
    if not 2 * _FEWEST_IN_A_ROW <= sum(die.value == 6 for die in dice) < 2 * SIZE:
        return dice
    right, bottom = image.shape[1] - 1, image.shape[0] - 1
    again = [
        replace(die, at=(right - die.at[0], bottom - die.at[1])) for die in find_dice(image[::-1, ::-1].copy())
    ]
    return dice + [new for new in again if all(math.dist(new.at, die.at) > die.size / 2 for die in dice)]


def _rows(points: Array, size: float) -> list[dict[int, int]]:
    """Straight, evenly spaced rows with a die at each end, as the index of the die on each file."""
    rows = []
    for first, last in combinations(range(len(points)), 2):
        step = (points[last] - points[first]) / (SIZE - 1)
        if not _DIE_SHARES[0] * np.linalg.norm(step) <= size <= 1.2 * _DIE_SHARES[1] * np.linalg.norm(step):
            continue
        along, across = np.linalg.solve([(step[0], -step[1]), (step[1], step[0])], (points - points[first]).T)
        files = np.rint(along).astype(int)
        fitting = (np.abs([along - files, across]).T < _ROW_SLACK).all(axis=1) & (files >= 0) & (files < SIZE)
        row = {int(files[die]): int(die) for die in np.flatnonzero(fitting)} | {0: first, SIZE - 1: last}
        if len(row) == SIZE or (len(row) >= _FEWEST_IN_A_ROW and _has_gaps(np.sort(along[list(row.values())]))):
            rows.append(row)
    return rows


def _has_gaps(places: Array) -> bool:
    """A row with dice missing from its middle, and not a shorter row stretched to seven."""
    return bool(np.diff(places).max() > _GAP)


def _run(points: Array, row: dict[int, int]) -> Array:
    run: Array = points[row[SIZE - 1]] - points[row[0]]
    return run


def _face_each_other(points: Array, one: dict[int, int], other: dict[int, int]) -> bool:
    runs = np.array([_run(points, one), _run(points, other)])
    gap = points[[other[0], other[SIZE - 1]]].mean(axis=0) - points[[one[0], one[SIZE - 1]]].mean(axis=0)
    lengths = np.linalg.norm([*runs, gap], axis=1)
    crosswise = np.abs(runs @ gap) < 0.35 * lengths[:2] * lengths[2]
    return bool(lengths.max() < _SQUARENESS * lengths.min() and crosswise.all())


def _from_corners(image: Image, corners: Sequence[Point]) -> Placement:
    """The owner's outline says where the grid is, but not which edges are the base rows."""
    outline = np.array(corners, float)
    sides = np.roll(outline, -1, axis=0) - outline
    bends = np.linalg.det(np.stack([sides, np.roll(sides, -1, axis=0)], axis=1))
    if len(outline) != len(CORNERS) or not ((bends > 0).all() or (bends < 0).all()):
        raise CalibrationError("Those corners do not outline a board. Drag one to each corner of the 7x7 grid.")
    if np.linalg.norm(sides, axis=1).min() < SIZE * SMALLEST_DIE:
        raise CalibrationError(
            "That outline is too small. Drag it round the whole grid, or bring the camera closer."
        )
    outline = outline if bends[0] > 0 else outline[::-1]
    guesses = [
        guess_from_floor(
            fit_plane(CORNERS, np.roll(outline, turn, axis=0)), die, Lens(image.shape[1], image.shape[0])
        )
        for turn in range(2)
        for die in _TRIED_DIE_SHARES
    ]
    picture = Picture(image, guesses[0])
    return max(
        guesses, key=lambda guess: sum(top.sureness for top in TopsView(picture, guess).read(BASE_ROWS.tolist()))
    )


def _refitted(guess: Placement, tops: list[Top]) -> Placement:
    seen = [index for index, top in enumerate(tops) if top.presence > 0.5]
    if min(sum(index < SIZE for index in seen), sum(index >= SIZE for index in seen)) < _FEWEST_IN_A_ROW - 1:
        return guess
    plane = fit_plane(CENTRES[BASE_ROWS[seen]], project(guess.tops, [tops[index].centre for index in seen]))
    die = np.clip(guess.die * np.median([tops[index].scale for index in seen]), *_DIE_SHARES)
    return guess_from_tops(plane, float(die), guess.lens)


def _check_seen(tops: list[Top]) -> None:
    if (count := sum(top.presence > 0.5 for top in tops)) < len(tops):
        raise CalibrationError(
            f"Only {count} of the 14 dice can be seen on the base rows. {_SET_OUT}, and keep hands away."
        )


def _check(learned: DittleSet, picture: Picture) -> None:
    if np.abs(learned.shades[0] - learned.shades[1]).max() < _ALIKE_SHADES:
        raise CalibrationError("The two rows of dice look alike. Give each side the dice of one colour.")
    reader = Reader(learned)
    if reader.cover.learned_an_arm:
        raise CalibrationError("Something hides part of the board. Keep hands and sleeves out of the picture.")
    seen = reader.read(picture, learned.placement).sighting
    if seen.covered:
        raise CalibrationError(
            f"Something hides {min(seen.covered)}. Clear the board of all but the dice, and keep it all in view."
        )
    for square, cell, wanted in zip(SQUARES, seen.cells, START, strict=True):
        if cell == wanted:
            continue
        if cell == UNKNOWN:
            raise CalibrationError(
                f"{square} cannot be read. Straighten its die, add light or move the lamp aside."
            )
        if cell[0] == wanted[0]:
            raise CalibrationError(f"The die on {square} shows {cell[1]}. Turn it to 6, with 3 toward its owner.")
        raise CalibrationError(f"{square} is not as a game starts. {_SET_OUT}, and leave the other squares empty.")
