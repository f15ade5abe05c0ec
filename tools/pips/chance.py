"""Every random choice of the generator, from one seed."""

import colorsys
import math
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from typing import TypeVar

import cv2
import numpy as np

from calibration.arrays import Array

T = TypeVar("T")


class Chance:
    """Colours are BGR, from 0 to 1, as they would look on a screen."""

    def __init__(self, *seed: int) -> None:
        self.rng = np.random.default_rng(seed)

    def odds(self, chance: float) -> bool:
        return self.rng.random() < chance

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.rng.random()

    def around(self, reach: float) -> float:
        return self.between(-reach, reach)

    def scale(self, low: float, high: float) -> float:
        """As likely in each octave."""
        return math.exp(self.between(math.log(low), math.log(high)))

    def count(self, least: int, most: int) -> int:
        return int(self.rng.integers(least, most + 1))

    def angle(self) -> float:
        return self.between(0, math.tau)

    def heading(self) -> Array:
        angle = self.angle()
        return np.array([math.cos(angle), math.sin(angle)])

    def pick(self, options: Sequence[T], weights: Sequence[float] | None = None) -> T:
        if weights is None:
            return options[int(self.between(0, len(options)))]
        bounds = list(accumulate(weights))
        return options[bisect(bounds, self.between(0, bounds[-1]))]

    def tone(self, hue: tuple[float, float], saturation: tuple[float, float], value: tuple[float, float]) -> Array:
        rgb = colorsys.hsv_to_rgb(self.between(*hue) % 1, self.between(*saturation), self.between(*value))
        return np.array(rgb[::-1], np.float32)

    def white(self) -> Array:
        return self.tone((0.08, 0.17), (0, self.pick((0.06, 0.35))), (0.78, 0.98))

    def black(self) -> Array:
        return self.tone((0, 1), (0, 0.3), (0.03, 0.22))

    def vivid(self) -> Array:
        return self.tone(self.pick(((0, 1), (-0.05, 0.03)), (3, 1)), (0.55, 1), (0.3, 0.95))

    def timber(self) -> Array:
        return self.tone((0.03, 0.12), (0.25, 0.8), (0.3, 0.92))

    def colour(self) -> Array:
        if self.odds(0.4):
            return self.tone((0, 1), (0, 0.5), (0.15, 0.9))
        return self.pick((self.white, self.black, self.vivid, self.timber), (3, 1, 2, 1))()

    def noise(self, shape: Sequence[int], grain: float, stretch: float = 1.0) -> Array:
        """Smooth noise of about unit spread, with features `grain` pixels high and `stretch` times as wide."""
        coarse = (int(shape[0] / grain) + 2, int(shape[1] / grain / stretch) + 2)
        values = self.rng.standard_normal(coarse, np.float32)
        return cv2.resize(values, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def blend(under: Array, over: Array, amount: Array) -> Array:
    """Lay a colour or a picture over another. `amount` has one value for each pixel."""
    mixed: Array = under + (over - under) * amount[..., None]
    return mixed


def soften(picture: Array, sigma: float) -> Array:
    """A Gaussian blur, approximated when it is wide."""
    if sigma < 3:
        return cv2.GaussianBlur(picture, (0, 0), sigma)
    window = (int(sigma * 1.2) * 2 + 1,) * 2
    return cv2.blur(cv2.blur(picture, window), window)
