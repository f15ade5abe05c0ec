"""Proposes places that may be the top of a die, at every size."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from calibration.arrays import Array, Point
from companion.vision.pips.network import Network
from hardware.camera import Image

STRIDE = 8
"""The network answers once for each square of this many pixels."""
USUAL_EDGE = 22.0
"""The middle of the octave of die edges, in pixels, that the network looks for. A pyramid brings it the rest."""

NETWORK = Network("spots.onnx")
_LEAST_SCORE = 0.12
_SAME_PLACE = 0.4  # die edges
_SAME_SIZE = 1.5
_TILE = 384  # bounds the memory that a picture of any size needs
_MARGIN = 32  # the network sees no farther than this
_LIGHT_WINDOW = (41, 41)
_LIGHT_FLOOR = 24.0


@dataclass(frozen=True)
class Candidate:
    at: Point
    size: float
    score: float

    def repeats(self, other: "Candidate") -> bool:
        small, large = sorted((self.size, other.size))
        return large < _SAME_SIZE * small and math.dist(self.at, other.at) < _SAME_PLACE * small


def propose(image: Image, limit: int) -> list[Candidate]:
    """Up to `limit` distinct spots, likeliest first. Generous: many will be no die."""
    spots: list[Candidate] = []
    level, zoom = image, 1
    while min(level.shape[:2]) > 2 * STRIDE:
        spots += [
            Candidate(((x + 0.5) * zoom - 0.5, (y + 0.5) * zoom - 0.5), size * zoom, score)
            for x, y, size, score in _scan(level)
        ]
        height, width = level.shape[0] // 2, level.shape[1] // 2
        level = cv2.resize(level[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
        zoom *= 2
    return distinct(spots, limit)


def distinct(spots: Iterable[Candidate], limit: int) -> list[Candidate]:
    kept: list[Candidate] = []
    for spot in sorted(spots, key=lambda spot: -spot.score):
        if len(kept) == limit:
            break
        if not any(spot.repeats(other) for other in kept):
            kept.append(spot)
    return kept


def even_out(image: Image) -> Array:
    """Each pixel relative to the brightness around it, so that a die in shadow looks like one in the light."""
    light = cv2.blur(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), _LIGHT_WINDOW)
    around = cv2.cvtColor(light, cv2.COLOR_GRAY2BGR).astype(np.float32)
    evened: Array = (image - around) / (around + np.float32(_LIGHT_FLOOR))
    return evened


def decode(cells: Array) -> Array:
    """A grid of the network's answers, as a grid of (x, y, size, score)."""
    rows, columns = np.indices(cells.shape[:2])
    logit, right, down, growth = np.moveaxis(cells, -1, 0)
    x, y = (columns + right) * STRIDE, (rows + down) * STRIDE
    score = 0.5 + 0.5 * np.tanh(logit / 2)
    return np.stack([x, y, USUAL_EDGE * np.exp(growth.clip(-1, 1)), score], axis=-1).astype(np.float32)


def _scan(level: Image) -> Iterator[list[float]]:
    height, width = level.shape[:2]
    for top, left in product(range(0, height, _TILE), range(0, width, _TILE)):
        y, x = max(0, top - _MARGIN), max(0, left - _MARGIN)
        tile = level[y : top + _TILE + _MARGIN, x : left + _TILE + _MARGIN]
        cells = decode(NETWORK.run(even_out(tile)[None])[0])
        own = cells[(top - y) // STRIDE :, (left - x) // STRIDE :][: _TILE // STRIDE, : _TILE // STRIDE]
        yield from np.add(own[own[..., 3] >= _LEAST_SCORE], (x, y, 0, 0)).tolist()
