"""Wood and cloth."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array
from companion.simulator.artwork import Colour, mixed, rgb


def _blotches(noise: np.random.Generator, shape: tuple[int, int], across: float, down: float) -> Array:
    """Smooth noise, whose features are about `across` by `down` pixels."""
    coarse = noise.standard_normal((int(shape[0] / down) + 2, int(shape[1] / across) + 2), np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def _dyed(tone: Array, light: Colour, dark: Colour) -> Array:
    ramp = np.linspace(light, dark, 256).astype(np.uint8)[np.newaxis]
    return cv2.LUT(cv2.merge([(np.clip(tone, 0, 1) * 255).astype(np.uint8)] * 3), ramp)


@dataclass(frozen=True)
class Wood:
    light: Colour
    dark: Colour

    def texture(self, shape: tuple[int, int], pixels_per_mm: float, seed: int) -> Array:
        noise = np.random.default_rng(seed)

        def streaks(across: float, down: float) -> Array:
            return _blotches(noise, shape, across * pixels_per_mm, down * pixels_per_mm)

        rings = np.arange(shape[0], dtype=np.float32)[:, np.newaxis] / (7 * pixels_per_mm)
        rings = rings + 1.7 * streaks(330, 60) + 0.2 * streaks(90, 9)
        late_wood = cv2.blur(np.square(rings - np.floor(rings)), (3, 3))
        tone = 0.3 + 0.3 * late_wood + 0.09 * streaks(260, 30) + 0.075 * streaks(14, 0.7)
        return _dyed(tone, self.light, self.dark)


@dataclass(frozen=True)
class Cloth:
    colour: Colour
    check: Colour | None = None
    """The second colour of a gingham."""

    def texture(self, shape: tuple[int, int], pixels_per_mm: float, seed: int) -> Array:
        noise = np.random.default_rng(seed)
        weave = (
            _blotches(noise, shape, 9, 1.4)
            + _blotches(noise, shape, 1.4, 9)
            + 0.5 * _blotches(noise, shape, 170, 170)
        )
        if self.check is None:
            return _dyed(0.4 + 0.09 * weave, self.colour, mixed(self.colour, (0, 0, 0), 0.3))
        rows, columns = ((np.arange(side) / (19 * pixels_per_mm)).astype(int) % 2 for side in shape)
        stripes = cv2.blur(np.add.outer(rows, columns).astype(np.float32), (3, 3))
        return _dyed(0.08 + 0.42 * stripes + 0.03 * weave, self.colour, self.check)


OAK = Wood(rgb("d2a56f"), rgb("8d5c31"))
WALNUT = Wood(rgb("8a5d3e"), rgb("3f2619"))
MAPLE = Wood(rgb("ecd0a0"), rgb("bf935c"))
FELT = Cloth(rgb("357a68"))
TABLETOPS = (
    OAK,
    WALNUT,
    MAPLE,
    FELT,
    Cloth(rgb("dcd8cc")),
    Cloth(rgb("4b5563")),
    Cloth(rgb("e2ddd0"), rgb("4a76a8")),
)
