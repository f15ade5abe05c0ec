"""Advice on where the camera is, from cards whose look is not known yet."""

import cv2

from calibration.arrays import Array
from companion.phrases import phrase
from companion.vision.ditto import quads, thresholds
from companion.vision.ditto.outlines import LARGEST, SMALLEST, card_shapes, has_print, reaches_edge
from companion.vision.ditto.patches import Pyramid
from companion.vision.ditto.quads import Quad
from hardware.camera import Image

CUT_OFF = phrase("A card is cut off by the edge of the picture. Move it toward the middle, or raise the camera.")
TOO_FAR = phrase("The cards look too small to read. Bring the camera closer.")
TOO_NEAR = phrase("The camera is too close to see everyone's cards. Raise it.")

_EDGE_SLACK = 4
_SQUARE = 0.25


def framing_advice(picture: Pyramid) -> list[str]:
    shapes = _outermost(card_shapes(picture))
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


def _outermost(outlines: list[Quad]) -> list[Quad]:
    return [
        quad
        for index, quad in enumerate(outlines)
        if not any(quads.contains(larger, quad.mean(axis=0)) for larger in outlines[:index])
    ]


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
