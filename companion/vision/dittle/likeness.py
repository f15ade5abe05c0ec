"""Compares dice's tops pixel by pixel, at any angle that a die on a square may have."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from calibration.arrays import Array, Flags, Points
from companion.vision.pips.faces import FACE_SHARE, FACE_SIZE
from hardware.camera import Image

SIDE = 18
"""Pixels across the part of a top that is compared, which is clear of its edges."""
_ANGLES = [quarter + lean for quarter in range(0, 360, 90) for lean in range(-20, 21, 5)]
_PIP_PAIRS = np.array([(-1, -1), (1, 1), (-1, 1), (1, -1), (-1, 0), (1, 0)])
_SPREADS, _PIP_RADII = (0.2, 0.23, 0.26, 0.29), (0.07, 0.095, 0.12)  # of a die's edge
_SMOOTHING = 1.0  # pixels, so that half a pixel out of place does not show
_LEAST_CONTRAST = 12.0  # grey levels
_Y, _X = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j]
_SHADING = (np.ones_like(_X), _X, _Y, (_X * _Y) ** 4, *(np.maximum(side, 0) ** 8 for side in (_X, -_X, _Y, -_Y)))
"""Uneven light, and a die's rounded corners and edges."""


@dataclass(frozen=True)
class FaceMatch:
    face: int
    offset: Points
    """From the middle of the crop, in its pixels."""
    misfit: float
    """The largest difference, as a share of the face's contrast."""


class FaceBank:
    def __init__(self, faces: Sequence[Array], *, signed: bool) -> None:
        """Grey crops with a top in the middle. Unless `signed`, light pips are the same as dark ones."""
        self._signed = signed
        turned = [_turned(smoothed(face), angle) for face in faces for angle in _ANGLES]
        self._rows = _unit(np.reshape(turned, (len(faces), len(_ANGLES), -1)))

    def best(self, around: Array, among: Flags) -> FaceMatch:
        """Of the chosen faces, anywhere in a smoothed crop."""
        windows = sliding_window_view(around, (SIDE, SIDE))
        seen, rows = windows.reshape(-1, SIDE * SIDE), self._rows[among].reshape(-1, SIDE * SIDE)
        fits = _unit(seen) @ rows.T
        at, row = divmod(int((fits if self._signed else abs(fits)).argmax()), len(rows))
        misfit = _misfit(seen[at], rows[row]) if fits[at, row] > 0 or not self._signed else np.inf
        offset = np.array(divmod(at, len(windows))[::-1]) - (len(windows) - 1) / 2
        return FaceMatch(int(np.flatnonzero(among)[row // len(_ANGLES)]), offset, float(misfit))


def _misfit(seen: Array, face: Array) -> float:
    """After allowing for shading, and for a slight difference in place, angle, size and focus."""
    picture = face.reshape(SIDE, SIDE)
    down, across = np.gradient(picture)
    softer = cv2.GaussianBlur(picture, (0, 0), _SMOOTHING) - picture
    slight = [across, down, _X * down - _Y * across, _X * across + _Y * down, softer]
    terms = np.reshape([picture, *slight, *_SHADING], (-1, SIDE * SIDE)).T
    amounts = np.linalg.lstsq(terms, seen, rcond=None)[0]
    contrast = min(abs(amounts[0]) * np.ptp(face), np.ptp(seen))
    return float(np.abs(seen - terms @ amounts).max() / contrast) if contrast > _LEAST_CONTRAST else np.inf


def grey(crop: Image) -> Array:
    return cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY)


def smoothed(face: Array) -> Array:
    return cv2.GaussianBlur(face.astype(np.float32), (0, 0), _SMOOTHING)


@cache
def plain_faces() -> tuple[FaceBank, Array]:
    """Ordinary faces of every likely make, and the value of each."""
    makes = list(product(range(1, 7), _SPREADS, _PIP_RADII))
    return FaceBank([_drawn(*make) for make in makes], signed=False), np.array([make[0] for make in makes])


def _drawn(value: int, spread: float, radius: float) -> Array:
    edge, pips = FACE_SIZE * FACE_SHARE, [*_PIP_PAIRS[: value // 2 * 2], *np.zeros((value % 2, 2))]
    pixels = np.indices((FACE_SIZE, FACE_SIZE)).T - (FACE_SIZE - 1) / 2
    nearest = np.min([np.linalg.norm(pixels - pip * spread * edge, axis=-1) for pip in pips], axis=0)
    return np.asarray(np.clip(radius * edge + 0.5 - nearest, 0, 1))


def _turned(face: Array, degrees: float) -> Array:
    middle = (len(face) - 1) / 2
    warp: Array = cv2.getRotationMatrix2D((middle, middle), degrees, 1)
    warp[:, 2] -= (len(face) - SIDE) / 2
    return cv2.warpAffine(face, warp, (SIDE, SIDE))


def _unit(rows: Array) -> Array:
    centred = rows - rows.mean(axis=-1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + np.float32(1e-6)))
