"""Marks for annotated pictures, sized to the picture so that they read alike at any resolution."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from hardware.camera import Image

Colour = tuple[int, int, int]
GOOD: Colour = (90, 220, 70)
BAD: Colour = (70, 70, 255)
UNSURE: Colour = (0, 200, 255)
PLAIN: Colour = (255, 255, 255)
_INK: Colour = (25, 25, 25)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def _unit(image: Image) -> float:
    return float(max(0.5, max(image.shape[:2]) / 1280))


def outline(image: Image, points: ArrayLike, colour: Colour) -> None:
    polygon = np.rint(np.asarray(points, dtype=float)).astype(np.int32).reshape(-1, 1, 2)
    cv2.polylines(image, [polygon], True, colour, max(1, round(2 * _unit(image))), cv2.LINE_AA)


def label(image: Image, text: str, centre: ArrayLike, colour: Colour = PLAIN, size: float = 0.6) -> None:
    """ASCII text on a dark plate, so that it shows on any table."""
    scale, weight = size * _unit(image), max(1, round(1.5 * _unit(image)))
    (width, height), _ = cv2.getTextSize(text, _FONT, scale, weight)
    x, y = np.asarray(centre, dtype=float)
    left, base, margin = round(x - width / 2), round(y + height / 2), max(2, height // 4)
    cv2.rectangle(image, (left - margin, base - height - margin), (left + width + margin, base + margin), _INK, -1)
    cv2.putText(image, text, (left, base), _FONT, scale, colour, weight, cv2.LINE_AA)


def caption(image: Image, text: str, colour: Colour = PLAIN, *, bottom: bool = False) -> None:
    """One line across the top or the bottom, shrunk until it fits."""
    height, width = image.shape[:2]
    text = text.encode("ascii", "replace").decode()
    natural = cv2.getTextSize(text, _FONT, _unit(image), 2)[0][0]
    inset = 24 * _unit(image)
    size = min(0.8, 0.95 * width / max(natural, 1))
    label(image, text, (width / 2, height - inset if bottom else inset), colour, size)
