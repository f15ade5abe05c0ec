"""Learning the sign on a special card from its set-up picture."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from calibration.arrays import Flags, Point
from calibration.dotto import Symbol
from companion.vision.core.plane import box_round, similarity, straighten
from companion.vision.dotto import thresholds
from companion.vision.dotto.lattice import Lattice
from companion.vision.dotto.outlines import find_outlines
from companion.vision.dotto.practice import Practice, changes
from companion.vision.dotto.symbols import INSIDE, anchor_of, cut_out, distinct, flatten, placing_at
from companion.vision.photos.photo import Photo
from hardware.camera import Image

# The pile is studied at this many pixels to the width of a card's pattern, the unit of the lengths below.
_UNIT = 80
_SMALLEST_PART = 0.002
_MARGIN = 1.12
_MOST_ANCHORS = 4


def learn_symbol(
    photo: Photo, practices: Sequence[Practice], size: int, corners: tuple[Point, ...] | None
) -> Symbol | None:
    image, changed = photo.image, changes(photo.image, photo.empty())
    # Where the practice cards and the grid would lie, seen from where this picture was taken.
    moves = [photo.matrix @ np.linalg.inv(practice.photo.matrix) for practice in practices]
    cards = [practice.card.carried(move) for move, practice in zip(moves, practices, strict=True)]
    grid = practices[-1].grid.carried(moves[-1])
    pitch = float(np.median([card.pitch for card in cards]))
    places = [complex(*np.mean(corners, axis=0))] if corners else _piles(changed, cards, grid, size)
    for place in places:
        if (circle := _circle_round_sign(image, place, pitch * size)) is None:
            continue
        centre, radius = circle
        left, top, right, bottom = box_round([(centre.real, centre.imag)], radius, image)
        inside = changed[top:bottom, left:right]
        if inside.size and inside.mean() > 0.1 and (symbol := _symbol(image, centre, radius, pitch)):
            return symbol
    return None


def _piles(changed: Flags, cards: Sequence[Lattice], grid: Lattice, size: int) -> Iterator[complex]:
    """Where the practice cards lay, and then the middle of the broadest new thing that is not the grid."""
    yield complex(np.mean([card.centre(size) for card in cards[-3:]]))
    yield cards[-1].centre(size)
    gap = np.ones((round(cards[-1].pitch / 2) | 1,) * 2, np.uint8)
    fresh = cv2.morphologyEx(changed.astype(np.uint8), cv2.MORPH_CLOSE, gap)
    cv2.fillConvexPoly(fresh, np.array(grid.corners(size), np.int32), (0,))
    yield complex(*cv2.minMaxLoc(cv2.distanceTransform(fresh, cv2.DIST_L2, 3))[3])


def _circle_round_sign(image: Image, place: complex, width: float) -> tuple[complex, float] | None:
    """The sign is the largest island in the card's own colour, with any others close to it."""
    scale, middle = width / _UNIT, 1.2 * _UNIT * (1 + 1j)
    side = round(2 * middle.real)
    view = straighten(image, similarity(scale, place - middle * scale), (side, side), scale).astype(np.float32)
    on_card = np.hypot(*(np.indices((side, side)) - middle.real)) < thresholds.ON_THE_CARD * _UNIT
    steps = abs(cv2.GaussianBlur(view, (0, 0), 0.7) - np.median(view[on_card], axis=0)).max(axis=2)
    contrast = float(np.percentile(steps[on_card], 97))
    if contrast < thresholds.OFF_WHITE * view[on_card].mean():
        return None
    count, labels = cv2.connectedComponents((steps > 0.45 * contrast).astype(np.uint8))
    parts = [part for label in range(1, count) if (part := labels == label).sum() > _SMALLEST_PART * _UNIT**2]
    parts = sorted(
        (part for part in parts if _circle(part)[1] < thresholds.ON_THE_CARD * _UNIT), key=lambda part: -part.sum()
    )
    sign = next(
        (part for part in parts if abs(_circle(part)[0] - middle) < thresholds.SIGN_OFF_CENTRE * _UNIT), None
    )
    if sign is None:
        return None
    for part in parts * 2:
        gap = cv2.distanceTransform((~sign).astype(np.uint8), cv2.DIST_L2, 3)[part].min()
        if gap < thresholds.SIGN_GAP * _UNIT and _circle(sign | part)[1] < max(0.6 * _UNIT, _circle(sign)[1] + 1):
            sign = sign | part
    centre, radius = _circle(sign)
    return (
        (place + (centre - middle) * scale, _MARGIN * radius * scale)
        if radius > thresholds.SIGN_GAP * _UNIT
        else None
    )


def _circle(mask: Flags) -> tuple[complex, float]:
    centre, radius = cv2.minEnclosingCircle(cv2.findNonZero(mask.astype(np.uint8)))
    return complex(*centre), radius


def _symbol(image: Image, centre: complex, radius: float, pitch: float) -> Symbol | None:
    cut = cut_out(image, placing_at(centre, radius))
    mix = np.linalg.eigh(np.cov(cut[INSIDE].T))[1][:, -1]
    outlines = sorted(
        find_outlines(image, box_round([(centre.real, centre.imag)], 1.1 * radius, image)),
        key=lambda found: -found.radius,
    )
    anchors = [
        anchor_of(outline, centre, radius)
        for outline in distinct(outlines)
        if abs(outline.centre - centre) + outline.radius < radius
        and outline.radius > thresholds.SMALLEST_ANCHOR * radius
    ]
    return Symbol(radius / pitch, flatten(cut, mix), mix, np.array(anchors[:_MOST_ANCHORS])) if anchors else None
