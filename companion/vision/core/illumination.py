"""What a patch would look like in another light. In logarithms, light is an offset and leaves contrast alone."""

import cv2
import numpy as np

from companion.vision.core.plane import Array, Mask
from companion.vision.core.thresholds import BLACK_LEVEL, LIGHT_GRAIN
from hardware.camera import Image

_LOGS = np.log1p(np.arange(256, dtype=np.float32) / BLACK_LEVEL).astype(np.float32)
_LOG_LEVELS = np.rint(255 * _LOGS / _LOGS[-1]).astype(np.uint8)


def logarithm(image: Image) -> Array:
    return cv2.LUT(image, _LOGS)


def log_levels(image: Image) -> Image:
    """As `logarithm`, in eight bits: about 100 levels to a unit."""
    return cv2.LUT(image, _LOG_LEVELS)


def overall_light(steps: Array) -> tuple[Array, float]:
    """From the steps between two views: each channel's usual step, and the spread of the steps round it."""
    samples = np.sort(steps[::LIGHT_GRAIN, ::LIGHT_GRAIN].reshape(-1, 3), axis=0)
    low, usual, high = (samples[len(samples) * quarter // 4] for quarter in (1, 2, 3))
    return usual, float((high - low).max())


def local_light(steps: Array, bare: Mask) -> Array:
    """The broad part of the steps, measured where the table is bare and carried on under whatever lies on it."""
    rows, columns = bare.shape
    coarse = max(1, columns // LIGHT_GRAIN), max(1, rows // LIGHT_GRAIN)
    near = cv2.resize(cv2.copyTo(steps, bare), coarse, interpolation=cv2.INTER_AREA)
    share = cv2.resize(bare, coarse, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
    fill = (1 - share) / (cv2.blur(share, (5, 5)) + 0.02)
    return cv2.resize(near + fill[..., None] * cv2.blur(near, (5, 5)), (columns, rows))
