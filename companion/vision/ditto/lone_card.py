"""Finding the one card in a set-up picture, before anything is known of its look."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from calibration.ditto import MAX_ASPECT
from calibration.errors import CalibrationError
from companion.vision.ditto import quads
from companion.vision.ditto.patches import Picture, strongest
from companion.vision.ditto.quads import Array, Quad
from hardware.camera import Image

# A card's area as a share of the picture's.
SMALLEST, LARGEST = 0.0012, 0.5
# Differences from the empty table to try, in multiples of the camera's noise.
_LEVELS = (2.5, 3.5, 5, 8, 13, 20, 32)
_MIN_NOISE = 0.6
_SAME_OUTLINE = 0.8
_WORTH_MENTIONING = 0.4
_PRINT_ONLY = 0.65
# An outline is sharpened in a square view of this side, by up to this reach, in that view's pixels.
_SIDE, _REACH, _MAX_TILT = 200, 16, 5
_CLEAR_EDGE = 0.15

CUT_OFF = "The card is cut off by the edge of the picture. Move it toward the middle."
_NO_CARD = "No card can be seen. Lay it flat in the middle, on a table of another colour, and take your hand away."
_SEVERAL = "More than one card or thing has been put down. Leave only this card, and take your hand away."


def card_shapes(picture: Picture) -> list[Quad]:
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


def find_lone_card(picture: Picture, empty: Picture) -> Quad:
    difference = _difference(picture.level(0), empty.level(0))
    change = strongest(np.abs(cv2.GaussianBlur(cv2.pyrDown(difference), (0, 0), 0.8)))
    noise = max(_MIN_NOISE, float(np.median(change[::4, ::4])))
    complaint, outlines = "", []
    for level in _LEVELS:
        things = _things(change > level * noise)
        if len(things) > 1:
            complaint = complaint or _SEVERAL
        elif things and reaches_edge(things[0], change):
            complaint = complaint or CUT_OFF
        elif things and (quad := quads.fit_quad(things[0])) is not None and _is_card_shaped(quad):
            outlines.append(2 * quad)
    if outlines:
        return _sharpened(_steadiest(outlines), difference)
    # The camera or the light may have moved since the empty table was taken.
    scenery = card_shapes(empty)
    cards = outermost([quad for quad in card_shapes(picture) if not any(_alike(quad, old) for old in scenery)])
    if len(cards) == 1:
        return _sharpened(cards[0], picture.level(0).astype(np.float32))
    raise CalibrationError(_SEVERAL if cards else complaint or _NO_CARD)


def _difference(image: Image, empty: Image) -> Array:
    """From the empty table, once exposure and white balance are matched."""
    before = cv2.resize(empty, image.shape[1::-1])
    gain = np.median((image[::8, ::8] + 1.0) / (before[::8, ::8] + 1.0), axis=(0, 1))
    difference: Array = before * -gain.astype(np.float32)
    difference += image
    return difference


def _things(changed: Array) -> list[Array]:
    """The hulls of the largest change and of any that rival it, without the specks and wisps that noise adds."""
    mask = cv2.morphologyEx(changed.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    cv2.drawContours(mask, _contours(mask), -1, (1,), cv2.FILLED)
    mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7)))
    hulls = sorted((cv2.convexHull(contour) for contour in _contours(mask)), key=quads.area, reverse=True)
    least = max(SMALLEST * mask.size, _WORTH_MENTIONING * max(map(quads.area, hulls), default=0))
    return [hull for hull in hulls if quads.area(hull) >= least]


def _contours(mask: Image) -> Sequence[Array]:
    return cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]


def _steadiest(outlines: list[Quad]) -> Quad:
    """The outline that least depends on the threshold. Much smaller ones are only the print on a faint card."""
    whole = [quad for quad in outlines if quads.area(quad) > _PRINT_ONLY * quads.area(outlines[0])]
    pairs = list(pairwise(whole)) or [(whole[0], whole[0])]
    return max(pairs, key=lambda pair: quads.shared_area(*pair) / max(map(quads.area, pair)))[0]


def reaches_edge(contour: Array, image: Array, slack: int = 0) -> bool:
    x, y, width, height = cv2.boundingRect(contour)
    return bool(min(x, y, image.shape[1] - x - width, image.shape[0] - y - height) <= slack)


def _is_card_shaped(quad: Quad) -> bool:
    width, height = quads.extent(quad)
    return height < MAX_ASPECT * width


def _alike(one: Quad, other: Quad) -> bool:
    return quads.shared_area(one, other) > _SAME_OUTLINE * max(quads.area(one), quads.area(other))


def _sharpened(quad: Quad, image: Array) -> Quad:
    """Move each side onto the outermost straight edge near it, since blur and shadow spread a change."""
    span = _SIDE + 2 * _REACH
    to_picture = quads.mapping(quads.box(_SIDE, _SIDE) + _REACH, quad)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    view = cv2.warpPerspective(image, to_picture, (span, span), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    lines = []
    for turn in range(4):
        ends = _top_edge(np.ascontiguousarray(np.rot90(view, turn)))
        for _ in range(turn):
            ends = np.column_stack([span - 1 - ends[:, 1], ends[:, 0]])
        lines.append(np.cross(*np.column_stack([ends, np.ones(2)])))
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    return quads.mapped(meetings[:, :2] / meetings[:, 2:], to_picture)


def _top_edge(view: Array) -> Array:
    """Two points on the highest line along which the view changes all the way."""
    columns = np.arange(_REACH + _SIDE // 10, _REACH + _SIDE - _SIDE // 10)
    smooth = cv2.blur(view, (9, 1))
    steps = strongest(np.abs(smooth[2:] - smooth[:-2]))
    depths, tilts = np.arange(_MAX_TILT, 2 * _REACH), np.arange(-_MAX_TILT, _MAX_TILT + 0.1, 0.5)
    rows = np.rint(depths[:, None, None] + tilts[:, None] * np.linspace(-1, 1, len(columns))).astype(int)
    strengths = np.sqrt(steps[rows, columns]).mean(axis=2) ** 2
    best = strengths.max(axis=1)
    clear = best >= min(best.max(), max(_CLEAR_EDGE * best.max(), 2 * best.min()))
    first = int(np.argmax(clear & (best >= np.append(best[1:], 0))))
    depth, tilt = depths[first] + 1, tilts[strengths[first].argmax()]
    return np.array([(columns[0], depth - tilt), (columns[-1], depth + tilt)])
