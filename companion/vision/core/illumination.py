"""What a patch would look like in another light. In logarithms, light is an offset and leaves contrast alone."""

from functools import lru_cache

import cv2
import numpy as np

from calibration.arrays import Array, Flags, Mask
from companion.vision.core.thresholds import BLACK_LEVEL, DEEPEST_SHADE, LEAST_STEP, LIGHT_GRAIN, SHADOW_FIT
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


def without_shading(tiles: Image) -> Array:
    """Square tiles, less the slope or curve of the light across each."""
    pixels = tiles.reshape(len(tiles), -1, 3).astype(np.float32)
    broad = _broad_shapes(tiles.shape[1])
    return np.asarray(pixels - broad @ (broad.T @ pixels)).reshape(tiles.shape)


@lru_cache(maxsize=2)
def _broad_shapes(side: int) -> Array:
    """Slopes and curves across a tile, as orthonormal columns with no mean."""
    y, x = np.indices((side, side)).reshape(2, -1) - (side - 1) / 2
    shapes = np.column_stack([x, y, x * x, x * y, y * y])
    return np.asarray(np.linalg.qr(shapes - shapes.mean(axis=0))[0], np.float32)


def without_shadow_edges(tiles: Array, plain: Flags) -> Array:
    """Square tiles, each as if all of it had the light of its middle. `plain` picks pixels of one colour."""
    pixels = tiles.reshape(len(tiles), -1, 3)
    levels = np.log(pixels[:, plain.ravel(), 1] + 1)
    deepest, middle = -np.log(DEEPEST_SHADE), np.sort(levels, axis=1)[:, levels.shape[1] // 2, None]
    levels = np.clip(levels - middle, -deepest, deepest)
    levels -= levels.mean(axis=1, keepdims=True)
    edges, on_plain, power = _shadow_edges(plain.tobytes(), len(plain))
    fits = levels @ on_plain
    best = (fits**2 / power).argmax(axis=1)
    fit = fits[np.arange(len(best)), best]
    depth = fit / power[best]
    depth *= (depth * fit > SHADOW_FIT * np.square(levels).sum(axis=1)) & (abs(depth) > LEAST_STEP)
    crossed, evened = np.flatnonzero(depth), pixels.copy()
    evened[crossed] *= np.exp(-np.clip(depth[crossed], -deepest, deepest)[:, None] * edges[best[crossed]])[
        ..., None
    ]
    return evened.reshape(tiles.shape)


@lru_cache(maxsize=8)
def _shadow_edges(plain: bytes, side: int) -> tuple[Array, Array, Array]:
    """Every hard or soft straight edge across a tile; the same on the plain pixels alone; and its power there."""
    rows, columns = (np.indices((side, side)).reshape(2, -1) - (side - 1) / 2) / side
    across = (np.exp(-1j * np.pi * np.arange(12) / 12)[:, None] * (columns + 1j * rows)).real
    offsets = np.linspace(-0.3, 0.3, 11)[:, None, None]
    widths = np.array([0.06, 0.2])[:, None, None, None]
    edges = (np.tanh((across - offsets) / widths) - np.tanh(-offsets / widths)).reshape(-1, side * side) / 2
    on_plain = edges[:, np.frombuffer(plain, bool)]
    on_plain = on_plain - on_plain.mean(axis=1, keepdims=True)
    return edges.astype(np.float32), on_plain.T.astype(np.float32), np.square(on_plain).sum(axis=1) + 1e-3
