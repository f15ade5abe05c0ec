"""Cutting a card out of a picture, and sliding the cut until it lies on a known artwork."""

import math

import cv2
import numpy as np

from calibration.arrays import Array
from companion.vision.core.plane import straighten
from companion.vision.ditto import thresholds
from companion.vision.ditto.quads import Quad, area, box, could_be_rectangle, mapped, mapping
from companion.vision.pictures import shrink
from hardware.camera import Image

# Every threshold in pixels is meant for a picture no larger than this.
WORKING_SIZE = 1280
# A card's outermost rim is left out, as a share of its width, because the table shows through there.
RIM = 0.025

_SMOOTHING, _SHADING = 0.8, 3.5
_STEPS = 10
_SETTLED = 0.12
_DAMPING = 0.004


class Pyramid:
    """One picture at several sizes, each half the last."""

    def __init__(self, image: Image) -> None:
        self.scale = working_scale(image)
        self.levels = [shrink(image, WORKING_SIZE)]
        self.frame = box(*self.levels[0].shape[1::-1])

    def level(self, index: int) -> Image:
        while len(self.levels) <= index:
            self.levels.append(cv2.pyrDown(self.levels[-1]))
        return self.levels[index]

    def cut(self, quad: Quad, size: tuple[int, int], rim: float = RIM) -> Image:
        index = max(0, int(math.log2(max(1.0, area(quad) / (size[0] * size[1]))) / 2 + 0.2))
        to_picture = mapping(outline_in(size, rim), quad / 2**index)
        return straighten(self.level(index), to_picture, size)


def working_scale(image: Image) -> float:
    return float(min(1.0, WORKING_SIZE / max(image.shape[:2])))


def outline_in(size: tuple[int, int], rim: float = RIM) -> Quad:
    """Where the card's edge lies in a patch's pixels: just outside it."""
    margin = rim * size[0]
    return box(size[0] + 2 * margin, size[1] + 2 * margin) - margin


def strongest(colours: Array) -> Array:
    """Each pixel's greatest channel. numpy's own `max` is many times slower along so short an axis."""
    greatest: Array = np.maximum(np.maximum(colours[..., 0], colours[..., 1]), colours[..., 2])
    return greatest


def weakest(colours: Array) -> Array:
    least: Array = np.minimum(np.minimum(colours[..., 0], colours[..., 1]), colours[..., 2])
    return least


def print_of(patch: Array) -> Array:
    """What is printed, without the noise finer than it or the light and shade broader than it."""
    patch = patch.astype(np.float32)
    detail: Array = cv2.GaussianBlur(patch, (5, 5), _SMOOTHING) - cv2.GaussianBlur(patch, (15, 15), _SHADING)
    return detail


def signature(patch: Image) -> Array:
    """A unit vector: the dot product of two says how alike they look, from -1 to 1."""
    detail = print_of(patch).ravel()
    unit: Array = detail / (math.sqrt(detail @ detail) + 1e-3)
    return unit


class Aligner:
    """Inverse compositional Lucas-Kanade onto one artwork at one size.

    OpenCV's ECC does the same job, but cannot discount a finger, nor hold the pose still where a lone digit
    leaves it loose.
    """

    def __init__(self, art: Image) -> None:
        height, width = art.shape[:2]
        self._size = (width, height)
        colours = print_of(art).reshape(-1, 3)
        # The mix of channels in which this card's ink stands out most.
        self._mix = np.linalg.eigh(colours.T @ colours)[1][:, -1:].T.astype(np.float32)
        ink = self._ink(art)
        self._target = ink.ravel()
        self._to_unit = np.array([[2, 0, 1 - width], [0, 2, 1 - height], [0, 0, width]]) / width
        rows, columns = np.indices(ink.shape, dtype=np.float32).reshape(2, -1)
        x, y = (2 * columns + 1 - width) / width, (2 * rows + 1 - height) / width
        gy, gx = (gradient.ravel() * width / 2 for gradient in np.gradient(ink))
        outward = gx * x + gy * y
        self._slopes = np.stack([gx * x, gx * y, gx, gy * x, gy * y, gy, -outward * x, -outward * y])
        self._damping = np.eye(8) * (_DAMPING * float(gx @ gx + gy @ gy) + 1e-3)

    def _ink(self, patch: Image) -> Array:
        ink = print_of(cv2.transform(patch.astype(np.float32), self._mix))
        scaled: Array = ink / (math.sqrt(float(np.vdot(ink, ink)) / ink.size) + 1e-3)
        return scaled

    def align(self, picture: Pyramid, quad: Quad) -> Quad:
        edge = outline_in(self._size)
        unit_edge = mapped(edge, self._to_unit)
        for _ in range(_STEPS):
            seen = self._ink(picture.cut(quad, self._size)).ravel()
            error = seen - self._target * (seen @ self._target / seen.size)
            weighted = self._slopes / (1 + error * error / 4)
            step = np.linalg.solve(weighted @ self._slopes.T + self._damping, weighted @ error)
            moved = mapped(unit_edge, np.linalg.inv(np.eye(3) + np.append(1.5 * step, 0).reshape(3, 3)))
            better = mapped(moved, mapping(unit_edge, quad))
            if not could_be_rectangle(better, thresholds.SLANT):
                break
            quad = better
            if np.abs(moved - unit_edge).max() * self._size[0] / 2 < _SETTLED:
                break
        return quad
