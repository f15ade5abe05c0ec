"""Finding the one card in a set-up picture, before anything is known of its look."""

import math
from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from calibration.arrays import Array, Flags, Mask, Points
from calibration.ditto import MAX_ASPECT
from calibration.errors import CalibrationError
from companion.vision.core.plane import straighten
from companion.vision.ditto import quads, thresholds
from companion.vision.ditto.patches import Pyramid, strongest
from companion.vision.ditto.quads import Quad
from hardware.camera import Image

# A card's area as a share of the picture's.
SMALLEST, LARGEST = 0.0012, 0.5
# A shift of the camera, in pixels, that is worth undoing.
_NUDGE, _SHIFT_CERTAINTY = (0.5, 30), 0.1
# An outline is sharpened in a square view of this side, by up to this reach, in that view's pixels.
_SIDE, _REACH, _MAX_TILT = 200, 20, 8
_LUMA = np.array([0.114, 0.587, 0.299], np.float32)
_MIN_EDGE = 1.0

_AT_THE_EDGE = "The card is cut off, or a hand is in the picture. Lay it in the middle and take your hand away."
_NO_CARD = "No card can be seen. Lay it flat in the middle, on a table of another colour, and take your hand away."
_SEVERAL = "More than one card or thing has been put down. Leave only this card, and take your hand away."


def card_shapes(picture: Pyramid) -> list[Quad]:
    """Every outline that might be a card, largest first."""
    half = picture.level(1)
    found = quads.find_quads(half, SMALLEST * half[..., 0].size, LARGEST * half[..., 0].size)
    return [2 * quad for quad in found if _is_card_shaped(quad)]


def outermost(outlines: list[Quad]) -> list[Quad]:
    return [
        quad
        for index, quad in enumerate(outlines)
        if not any(quads.contains(larger, quad.mean(axis=0)) for larger in outlines[:index])
    ]


def find_lone_card(picture: Pyramid, empty: Pyramid) -> Quad:
    difference = _difference(picture.level(0), empty.level(0))
    change = strongest(np.abs(cv2.GaussianBlur(cv2.pyrDown(difference), (0, 0), 0.8)))
    noise = max(thresholds.LEAST_NOISE, float(np.median(change[::4, ::4])))
    layers = {level: _things(change > level * noise) for level in thresholds.LEVELS}
    lone = [
        2 * things[0] for things in layers.values() if len(things) == 1 and not reaches_edge(things[0], change)
    ]
    certain = layers[thresholds.BEYOND_NOISE]
    if (
        len(certain) == 1
        and reaches_edge(certain[0], change)
        and quads.area(certain[0]) < thresholds.LOCAL * change.size
    ):
        raise CalibrationError(_AT_THE_EDGE)
    if (hull := _steadiest(lone)) is not None:
        # Where a corner has the cloth's own colour, the hull lacks it but the box round the hull does not.
        outlines = [quad for quad in (quads.fit_quad(hull), _box_round(hull)) if quad is not None]
        quad, edges = max((_sharpened(quad, difference) for quad in outlines), key=lambda result: result[1])
        if edges > _MIN_EDGE and _is_card_shaped(quad):
            return quad
    cards = _new_shapes(picture, empty)
    if len(cards) == 1:
        return _sharpened(cards[0], picture.level(0).astype(np.float32))[0]
    raise CalibrationError(_SEVERAL if cards or len(certain) > 1 else _NO_CARD)


def _new_shapes(picture: Pyramid, empty: Pyramid) -> list[Quad]:
    """For when the camera or the light has moved too much since the empty table for a difference to tell."""
    scenery = card_shapes(empty)
    shapes = outermost([quad for quad in card_shapes(picture) if not any(_alike(quad, old) for old in scenery)])
    return [quad for quad in shapes if quads.area(quad) > thresholds.WORTH_MENTIONING * quads.area(shapes[0])]


def _difference(image: Image, empty: Image) -> Array:
    """From the empty table, once a nudge to the camera, exposure and white balance are allowed for."""
    size = image.shape[1::-1]
    before = cv2.resize(empty, size)
    greens = [cv2.pyrDown(one[..., 1]).astype(np.float32) for one in (before, image)]
    (dx, dy), certainty = cv2.phaseCorrelate(greens[0], greens[1])
    if certainty > _SHIFT_CERTAINTY and _NUDGE[0] < 2 * math.hypot(dx, dy) < _NUDGE[1]:
        shift = np.array([[1, 0, 2 * dx], [0, 1, 2 * dy]])
        before = cv2.warpAffine(before, shift, size, dst=image.copy(), borderMode=cv2.BORDER_TRANSPARENT)
    gain = np.median((image[::8, ::8] + 1.0) / (before[::8, ::8] + 1.0), axis=(0, 1))
    difference: Array = before * -gain.astype(np.float32)
    difference += image
    return difference


def _things(changed: Flags) -> list[Array]:
    """The hulls of the largest change and of any that rival it, without the specks and wisps that noise adds."""
    mask = cv2.morphologyEx(changed.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    cv2.drawContours(mask, _contours(mask), -1, (1,), cv2.FILLED)
    mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7)))
    hulls = sorted((cv2.convexHull(contour) for contour in _contours(mask)), key=quads.area, reverse=True)
    least = max(SMALLEST * mask.size, thresholds.WORTH_MENTIONING * max(map(quads.area, hulls), default=0))
    return [hull for hull in hulls if quads.area(hull) >= least]


def _contours(mask: Mask) -> Sequence[Array]:
    return cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]


def _steadiest(hulls: list[Array]) -> Array | None:
    """The card-like hull that least depends on the threshold. Much smaller ones are only a faint card's print."""
    boxy = [hull for hull in hulls if quads.area(hull) > thresholds.BOXY * quads.area(_box_round(hull))]
    steadiness = [quads.area(inner) / quads.area(outer) for outer, inner in pairwise(boxy)]
    if not steadiness:
        return boxy[0] if boxy else None
    first = next((index for index, share in enumerate(steadiness) if share > thresholds.STEADY), 0)
    least = thresholds.PRINT_ONLY * quads.area(boxy[first])
    whole = [index for index in range(first, len(steadiness)) if quads.area(boxy[index]) > least]
    return boxy[max(whole, key=lambda index: steadiness[index])]


def _box_round(hull: Array) -> Quad:
    return quads.upright(cv2.boxPoints(cv2.minAreaRect(hull)))


def reaches_edge(contour: Array, image: Array, slack: int = 0) -> bool:
    x, y, width, height = cv2.boundingRect(contour)
    return bool(min(x, y, image.shape[1] - x - width, image.shape[0] - y - height) <= slack)


def _is_card_shaped(quad: Quad) -> bool:
    width, height = quads.extent(quad)
    return quads.could_be_rectangle(quad) and max(width, height) < MAX_ASPECT * min(width, height)


def _alike(one: Quad, other: Quad) -> bool:
    return quads.shared_area(one, other) > thresholds.SAME_OUTLINE * max(quads.area(one), quads.area(other))


def _sharpened(quad: Quad, image: Array) -> tuple[Quad, float]:
    """Move each side onto the outermost straight edge near it, and say how strong those edges are."""
    span = _SIDE + 2 * _REACH
    to_picture = quads.mapping(quads.box(_SIDE, _SIDE) + _REACH, quad)
    view = straighten(image, to_picture, (span, span))
    lines, support = [], 0.0
    for turn in range(4):
        ends, strength = _top_edge(np.ascontiguousarray(np.rot90(view, turn)))
        support += math.log1p(strength) / 4
        for _ in range(turn):
            ends = np.column_stack([span - 1 - ends[:, 1], ends[:, 0]])
        lines.append(np.cross(*np.column_stack([ends, np.ones(2)])))
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    return quads.mapped(meetings[:, :2] / meetings[:, 2:], to_picture), math.expm1(support)


def _top_edge(view: Array) -> tuple[Points, float]:
    """Two points on the highest line along which the view changes all the way, and by how much."""
    columns = np.arange(_REACH + _SIDE // 10, _REACH + _SIDE - _SIDE // 10, 3)
    smooth = cv2.blur(view, (9, 1))
    depths, tilts = np.arange(_MAX_TILT, 2 * _REACH), np.arange(-_MAX_TILT, _MAX_TILT + 0.1, 0.5)
    rows = np.rint(depths[:, None, None] + tilts[:, None] * np.linspace(-1, 1, len(columns))).astype(int)
    steps = (smooth[2:] - smooth[:-2])[rows, columns]
    # On a plain table an edge keeps its sign while noise cancels. On a patterned one only its size tells.
    sizes = np.median(strongest(np.abs(steps)), axis=2)
    strengths = np.maximum(strongest(np.abs(np.median(steps, axis=2))), sizes - sizes.max(axis=1).min())
    # A printed frame runs parallel to the card's edge, and shows its direction better.
    strengths[:, np.abs(tilts - tilts[strengths.max(axis=0).argmax()]) > 1] = 0
    best = strengths.max(axis=1)
    # JPEG smears colour well past an edge, so a faint edge counts only if it shows in brightness.
    brightness = np.where(strengths > 0, np.abs(np.median(steps @ _LUMA, axis=2)), 0).max(axis=1)
    clear = best >= min(best.max(), max(thresholds.CLEAR_EDGE * best.max(), thresholds.LEAST_STEP))
    clear |= brightness > max(thresholds.FAINT_EDGE * best.max(), thresholds.LEAST_STEP)
    first = int(np.argmax(clear & (best >= np.append(best[1:], 0))))
    depth, tilt = depths[first] + 1, tilts[strengths[first].argmax()]
    return np.array([(columns[0], depth - tilt), (columns[-1], depth + tilt)]), float(best[first])
