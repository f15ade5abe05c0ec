"""Outlines in a set-up picture that might be a card's."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import cv2
import numpy as np

from calibration.arrays import Array, Flags, Mask
from calibration.ditto import MAX_ASPECT
from companion.vision.ditto import quads, thresholds
from companion.vision.ditto.edges import sharpened
from companion.vision.ditto.patches import Pyramid, print_of, strongest, weakest
from companion.vision.ditto.quads import Quad
from hardware.camera import Image

# A card's area as a share of the picture's.
SMALLEST, LARGEST = 0.0012, 0.5
_MIN_EDGE = 1.0
_INSIDE, _BORDER = (48, 64), 0.1
_GRAIN = 7  # pixels of the half-size picture


def card_shapes(picture: Pyramid) -> list[Quad]:
    """Every outline that might be a card, largest first."""
    half = picture.level(1)
    found = quads.find_quads(half, SMALLEST * half[..., 0].size, LARGEST * half[..., 0].size)
    return [2 * quad for quad in found if _is_card_shaped(quad)]


def own_outlines(picture: Pyramid, empty: Pyramid) -> Iterator[Quad]:
    """A camera that has moved spoils the difference, but not the picture's own edges and colours."""
    colours = picture.level(0).astype(np.float32)
    scenery = card_shapes(empty)
    shapes = [quad for quad in card_shapes(picture) if not any(_alike(quad, old) for old in scenery)]
    shapes = shapes[: thresholds.MOST_SHAPES]
    yield from filter(_is_card_shaped, (sharpened(quad, colours)[0] for quad in shapes))
    yield from round_changes(_unlike_the_table(picture.level(1)), colours)
    yield from shapes


def round_changes(change: Array, edges_in: Array) -> Iterator[Quad]:
    """An outline for each boxy patch of a half-size map of change."""
    noise = noise_of(change)
    hulls = [
        2 * cv2.convexHull(thing)
        for level in thresholds.LEVELS
        for thing in things_in(change > level * noise)
        if not reaches_edge(thing, change)
    ]
    boxy = [hull for hull in hulls if quads.area(hull) > thresholds.BOXY * quads.area(_box_round(hull))]
    for _ in range(thresholds.MOST_SHAPES):
        if not boxy:
            return
        centre = boxy[0].mean(axis=(0, 1))
        hull = _steadiest([one for one in boxy if quads.contains(one, centre)])
        # Where a corner has the cloth's own colour, the hull lacks it but the box round the hull does not.
        outlines = [quad for quad in (quads.fit_quad(hull), _box_round(hull)) if quad is not None]
        quad, edges = max((sharpened(quad, edges_in) for quad in outlines), key=lambda result: result[1])
        if edges > _MIN_EDGE and _is_card_shaped(quad):
            yield quad
        boxy = [one for one in boxy if one is not hull and not _alike(one, hull)]


def things_in(changed: Flags) -> list[Array]:
    """The contours of the largest changes, without the specks and wisps of noise."""
    mask = cv2.morphologyEx(changed.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    cv2.drawContours(mask, _contours(mask), -1, (1,), cv2.FILLED)
    mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7)))
    things = sorted(_contours(mask), key=quads.area, reverse=True)
    return [thing for thing in things if quads.area(thing) >= SMALLEST * mask.size][: thresholds.MOST_SHAPES]


def inside_of(picture: Pyramid, quad: Quad) -> Image:
    return picture.cut(quad, _INSIDE, _BORDER)


def has_print(picture: Pyramid, quad: Quad) -> bool:
    """Unlike a check on a tablecloth, or a card that glare has washed out."""
    inside = inside_of(picture, quad)
    return bool(print_of(inside).std() > thresholds.BLANK_NOISE + thresholds.BLANK * inside.mean())


def reaches_edge(contour: Array, image: Array, slack: int = 0) -> bool:
    x, y, width, height = cv2.boundingRect(contour)
    return bool(min(x, y, image.shape[1] - x - width, image.shape[0] - y - height) <= slack)


def compared(image: Image, other: Array) -> tuple[Array, Array]:
    """As logarithms: how much lighter each pixel is than in the other, and how far its hue is from it."""
    ratio = np.log((image + np.float32(thresholds.BLACK)) / (other + np.float32(thresholds.BLACK)))
    most, least = strongest(ratio), weakest(ratio)
    return (most + least) / 2, most - least


def noise_of(change: Array) -> float:
    return max(thresholds.LEAST_NOISE, float(np.median(change[::4, ::4])))


def _unlike_the_table(image: Image) -> Array:
    """In grey levels, by what neither grain nor a shadow can be: lighter than the table, or of another hue."""
    smooth = cv2.medianBlur(image, _GRAIN)
    lighter, tint = compared(smooth, np.median(smooth[::4, ::4], axis=(0, 1)).astype(np.float32))
    unlike: Array = 100 * np.maximum(tint, (lighter - thresholds.UNEVEN_LIGHT) / 2)
    return unlike


def _contours(mask: Mask) -> Sequence[Array]:
    return cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]


def _steadiest(hulls: list[Array]) -> Array:
    """The hull that least depends on the threshold. Much smaller ones are only a faint card's print."""
    steadiness = [quads.area(inner) / quads.area(outer) for outer, inner in pairwise(hulls)]
    if not steadiness:
        return hulls[0]
    first = next((index for index, share in enumerate(steadiness) if share > thresholds.STEADY), 0)
    least = thresholds.PRINT_ONLY * quads.area(hulls[first])
    whole = [index for index in range(first, len(steadiness)) if quads.area(hulls[index]) > least]
    return hulls[max(whole, key=lambda index: steadiness[index])]


def _box_round(hull: Array) -> Quad:
    return quads.upright(cv2.boxPoints(cv2.minAreaRect(hull)))


def _is_card_shaped(quad: Quad) -> bool:
    width, height = quads.extent(quad)
    return quads.could_be_rectangle(quad) and max(width, height) < MAX_ASPECT * min(width, height)


def _alike(one: Quad, other: Quad) -> bool:
    return quads.shared_area(one, other) > thresholds.SAME_OUTLINE * max(quads.area(one), quads.area(other))
