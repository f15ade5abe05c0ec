"""Advice on where the camera is, from cards whose look is not known yet."""

import cv2

from calibration.arrays import Array
from companion.vision.ditto import quads, thresholds
from companion.vision.ditto.lone_card import LARGEST, SMALLEST, card_shapes, outermost, reaches_edge
from companion.vision.ditto.patches import Pyramid, print_of
from companion.vision.ditto.quads import Quad
from hardware.camera import Image

CUT_OFF = "A card is cut off by the edge of the picture. Move it toward the middle, or raise the camera."
TOO_FAR = "The cards look too small to read. Bring the camera closer."
TOO_NEAR = "The camera is too close to see everyone's cards. Raise it."

_EDGE_SLACK = 4
_SQUARE = 0.25


def framing_advice(picture: Pyramid) -> list[str]:
    shapes = outermost(card_shapes(picture))
    sizes = [quads.extent(quad) for quad in shapes if has_print(picture, quad)]
    if cards := [
        (width, length)
        for width, length in sizes
        if thresholds.ASPECTS[0] < length / width < thresholds.ASPECTS[1]
    ]:
        width, length = max(cards)
        if width < thresholds.LEAST_WIDTH:
            return [TOO_FAR]
        return [TOO_NEAR] if length > thresholds.MOST_LENGTH * min(picture.level(0).shape[:2]) else []
    if len(shapes) > thresholds.PATTERNED_CLOTH:
        return []
    half = picture.level(1)
    outlines = quads.closed_shapes(half, SMALLEST * half[..., 0].size, LARGEST * half[..., 0].size, framed=True)
    return [CUT_OFF] if any(_is_cut_card(outline, half) for outline in outlines) else []


def has_print(picture: Pyramid, quad: Quad) -> bool:
    """Unlike a check on a tablecloth, or a card that glare has washed out."""
    inside = picture.cut(quad, (48, 64), rim=-0.1)
    return bool(print_of(inside).std() > thresholds.BLANK_NOISE + thresholds.BLANK * inside.mean())


def _is_cut_card(outline: Array, image: Image) -> bool:
    """It runs off the picture, and has a square corner between long straight sides inside it."""
    if not reaches_edge(outline, image, _EDGE_SLACK):
        return False
    corners = cv2.approxPolyDP(outline, 3, True)
    points = [complex(x, y) for x, y in corners[:, 0].tolist()]
    for index, point in enumerate(points):
        one, other = points[index - 1] - point, points[(index + 1) % len(points)] - point
        long = min(abs(one), abs(other)) > thresholds.LEAST_WIDTH / 2
        square = long and abs((one / other).real) < _SQUARE * abs(one / other)
        if square and not reaches_edge(corners[index : index + 1], image, _EDGE_SLACK):
            return True
    return False
