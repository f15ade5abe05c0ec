"""Finds loose dice in a picture and reads them, or says that it is unsure."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Point
from companion.vision import drawing
from companion.vision.pips.faces import cut_face, examine, read_faces
from companion.vision.pips.spots import Candidate, distinct, propose
from hardware.camera import Image

_MOST_PIXELS = 4_000_000  # a larger picture is searched at this size
_MOST_SPOTS = 400
_WORTH_A_LOOK = 0.3
_WORTH_A_VOTE = 0.1
_IS_A_DIE = 0.5
_SURE = 0.75
_PLAIN = 0.95
_CROWDED = 0.7  # in edges of the larger die: two tops cannot be closer
_PIP_SHARE = 1 / 3  # of an edge, at most
_FAR_SMALLER = 0.6  # of the edge of the smallest plain die; the dice of one box differ less
_DIE_REACH = 0.9  # in edges from the top's centre, to take in the side faces
_BENEFIT_OF_DOUBT = 4  # a die claims a one as its pip unless it is this many times more doubtful
# (turn in degrees, zoom). The turns are small because, in a slanted photo, the top is the face that points up.
_VIEWS = ((0, 1.0), (-20, 0.92), (20, 1.08))


@dataclass(frozen=True)
class SeenDie:
    value: int | None
    """None if it is a die, but its top cannot be read for sure."""
    at: Point
    """The centre of the top face."""
    size: float
    """The length of an edge, in pixels."""
    confidence: float
    """The chance of the likeliest value, from 0 to 1."""


def find_dice(image: Image) -> list[SeenDie]:
    """Every die in a BGR picture of any size, from the top of the picture down."""
    shrink = max(1.0, math.sqrt(image.shape[0] * image.shape[1] / _MOST_PIXELS))
    if shrink > 1:
        image = cv2.resize(image, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA)
    proposed = [spot for spot in propose(image, _MOST_SPOTS) if spot.score >= _WORTH_A_LOOK]
    spots = _centre(image, _centre(image, proposed))
    dice = _one_for_each_place([die for spot in spots if (die := _vote(image, spot))])
    return [
        SeenDie(die.value, (die.at[0] * shrink, die.at[1] * shrink), die.size * shrink, die.confidence)
        for die in sorted(dice, key=lambda die: die.at[::-1])
    ]


def annotate(image: Image, dice: Sequence[SeenDie]) -> Image:
    """A copy of the picture with each die boxed and its value written above it."""
    marked = image.copy()
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
    for die in dice:
        drawing.outline(marked, die.at + corners * die.size, _colour(die))
    for die in dice:
        drawing.label(marked, str(die.value or "?"), (die.at[0], die.at[1] - 0.6 * die.size), _colour(die))
    return marked


def _colour(die: SeenDie) -> drawing.Colour:
    return drawing.UNSURE if die.value is None else drawing.GOOD


def _centre(image: Image, spots: list[Candidate]) -> list[Candidate]:
    """Move each spot onto the face that it shows, and drop those that plainly show none."""
    seen = examine([cut_face(image, spot.at, spot.size) for spot in spots])
    moved = [
        Candidate((spot.at[0] + right * spot.size, spot.at[1] + down * spot.size), spot.size * scale, 1 - nothing)
        for spot, (right, down), scale, nothing in zip(
            spots, seen.shifts.tolist(), seen.scales.tolist(), seen.chances[:, 0].tolist(), strict=True
        )
    ]
    return distinct((spot for spot in moved if spot.score >= _WORTH_A_VOTE), _MOST_SPOTS)


def _vote(image: Image, spot: Candidate) -> SeenDie | None:
    """A true reading survives turning, zooming and mirroring; a chance likeness seldom does."""
    crops = [cut_face(image, spot.at, spot.size / zoom, turn) for turn, zoom in _VIEWS]
    chances = read_faces(crops + [crop[:, ::-1] for crop in crops]).mean(axis=0)
    if 1 - chances[0] < _IS_A_DIE:
        return None
    value = 1 + int(chances[1:].argmax())
    confidence = float(chances[value])
    return SeenDie(value if confidence >= _SURE else None, spot.at, spot.size, confidence)


def _one_for_each_place(dice: list[SeenDie]) -> list[SeenDie]:
    dice = [die for die in dice if not any(_is_a_tray_for(die, other) for other in dice)]
    dice = [die for die in dice if not any(_is_a_pip_of(die, other) for other in dice)]
    dice = [die for die in dice if not _is_a_glint_among(die, dice)]
    kept: list[SeenDie] = []
    for die in sorted(dice, key=lambda die: -die.confidence):
        if all(math.dist(die.at, other.at) >= _CROWDED * max(die.size, other.size) for other in kept):
            kept.append(die)
    return kept


def _is_a_tray_for(large: SeenDie, small: SeenDie) -> bool:
    """From afar, dice on a square board look like pips. But no pip has several pips of its own."""
    return small.value != 1 and small.confidence >= _PLAIN and _lies_on(small, large, _CROWDED)


def _is_a_pip_of(small: SeenDie, large: SeenDie) -> bool:
    """Close up, a dark pip with a glint in it looks like a black die showing one."""
    credible = 1 - large.confidence < _BENEFIT_OF_DOUBT * (1 - small.confidence)
    return small.value in (1, None) and large.value is not None and credible and _lies_on(small, large, _DIE_REACH)


def _is_a_glint_among(small: SeenDie, dice: list[SeenDie]) -> bool:
    """Any bump may show a glint or two. Among far larger dice, such a reading must be plain to be believed."""
    sizes = [die.size for die in dice if die.confidence >= _PLAIN and die.value not in (1, 2)]
    doubtful = small.value in (1, 2, None) and small.confidence < _PLAIN
    return doubtful and small.size < _FAR_SMALLER * min(sizes, default=0)


def _lies_on(small: SeenDie, large: SeenDie, reach: float) -> bool:
    return small.size < _PIP_SHARE * large.size and math.dist(small.at, large.at) < reach * large.size
