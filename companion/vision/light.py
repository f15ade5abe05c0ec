"""Whether a picture is fit to referee from, whatever the game."""

import cv2
import numpy as np

from companion.phrases import phrase
from companion.vision.pictures import shrink
from hardware.camera import Image

COVERED = phrase("The camera sees nothing. Uncover the lens, or turn on a light.")
TOO_DARK = phrase("It is too dark. Turn on a lamp.")
TOO_BRIGHT = phrase("It is too bright. Move the lamp away, or draw a curtain.")
BLURRED = phrase("The picture is blurred. Wipe the lens, steady the camera or set its focus.")

DIM_HIGHLIGHTS = 60
BURNT_LEVEL = 250

_SAMPLES_ACROSS = 64
_BLACK = 32
_FEATURELESS_RANGE = 10
_BURNT_SHARE = 0.25
_FOCUS_WIDTH = 640
_CLEAR_EDGE = 40
_SHARP_EDGE_SHARE = 0.32


def _samples(image: Image) -> Image:
    stride = max(1, image.shape[1] // _SAMPLES_ACROSS)
    return image[::stride, ::stride, 1]


def is_covered(image: Image) -> bool:
    """Cheap enough for every frame."""
    darkest, brightest, _, _ = cv2.minMaxLoc(np.ascontiguousarray(_samples(image)))
    return brightest < _BLACK or brightest - darkest < _FEATURELESS_RANGE


def sharpness(image: Image) -> float | None:
    """The share of its climb that a clear edge makes between neighbouring pixels. None with no such edge."""
    grey = shrink(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), _FOCUS_WIDTH)
    step, climb = (cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8)) for side in (2, 11))
    # Spread as wide as the climbs, or the few steps round a lone card would be lost among the table's.
    near, far = (
        float(np.percentile(edges[::2, ::2], 99.7))
        for edges in (cv2.dilate(step, np.ones((10, 10), np.uint8)), climb)
    )
    return near / far if far > _CLEAR_EDGE else None


def is_blurred(image: Image) -> bool:
    edges = sharpness(image)
    return edges is not None and edges < _SHARP_EDGE_SHARE


def advise(image: Image) -> list[str]:
    if is_covered(image):
        return [COVERED]
    samples = _samples(image)
    if np.percentile(samples, 99) < DIM_HIGHLIGHTS:
        return [TOO_DARK]
    if (samples >= BURNT_LEVEL).mean() > _BURNT_SHARE:
        return [TOO_BRIGHT]
    return [BLURRED] if is_blurred(image) else []
