"""Advice on where the camera is, from cards whose look is not known yet."""

import cv2
import numpy as np

from companion.vision.ditto import quads
from companion.vision.ditto.lone_card import CUT_OFF, LARGEST, SMALLEST, card_shapes, outermost, reaches_edge
from companion.vision.ditto.patches import Picture, print_of
from companion.vision.ditto.quads import Array, Quad

# The least width of a card, in working pixels.
MIN_WIDTH = 48
TOO_FAR = "The cards look too small to read. Bring the camera closer."
TOO_NEAR = "The camera is too close to see everyone's cards. Raise it."

_MAX_LENGTH_SHARE = 0.45
# The spread of print, against the paper's brightness, under which a shape is blank.
_BLANK, _NOISE = 0.008, 0.5
_SOLID = 0.9


def framing_advice(picture: Picture) -> list[str]:
    if whole := [quad for quad in outermost(card_shapes(picture)) if has_print(picture, quad)]:
        width, length = np.median([quads.extent(quad) for quad in whole], axis=0)
        if width < MIN_WIDTH:
            return [TOO_FAR]
        return [TOO_NEAR] if length > _MAX_LENGTH_SHARE * min(picture.level(0).shape[:2]) else []
    half = picture.level(1)
    shapes = quads.closed_shapes(half, SMALLEST * half[..., 0].size, LARGEST * half[..., 0].size, framed=True)
    return [CUT_OFF] if any(_is_cut_card(picture, shape) for shape in shapes) else []


def has_print(picture: Picture, quad: Quad) -> bool:
    """Unlike a check on a tablecloth, or a card that glare has washed out."""
    inside = picture.cut(quad, (48, 64), rim=-0.1)
    return bool(print_of(inside).std() > _NOISE + _BLANK * inside.mean())


def _is_cut_card(picture: Picture, shape: Array) -> bool:
    hull = cv2.convexHull(shape)
    if not reaches_edge(hull, picture.level(1), slack=4) or cv2.contourArea(shape) < _SOLID * quads.area(hull):
        return False
    corners = cv2.approxPolyDP(hull, 0.02 * cv2.arcLength(hull, True), True)
    middle = cv2.boxPoints(cv2.minAreaRect(hull)) + hull.mean(axis=(0, 1))
    return len(corners) <= 5 and has_print(picture, middle)
