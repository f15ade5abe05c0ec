"""Where the camera hangs, and where the light comes from."""

from dataclasses import dataclass
from functools import cached_property
from math import cos, radians, sin
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array

Spot: TypeAlias = tuple[float, float]

WIDTH, HEIGHT = 1280, 960
_FOCAL_PIXELS = 1500


def toward(heading: float, distance: float = 1.0) -> Spot:
    return distance * cos(radians(heading)), distance * sin(radians(heading))


def _overhead(lean: float, heading: float) -> Array:
    return np.array([*toward(heading, sin(radians(lean))), cos(radians(lean))])


@dataclass(frozen=True)
class Viewpoint:
    """A pinhole aimed at the middle of the table."""

    span: float
    """How much of the table fits across the picture."""
    lean: float = 0.0
    side: float = -90.0
    """The heading, from the middle, of the side that the camera leans in from."""
    turn: float = 0.0

    @cached_property
    def position(self) -> Array:
        return _overhead(self.lean, self.side) * (self.span * _FOCAL_PIXELS / WIDTH)

    @cached_property
    def _matrix(self) -> Array:
        forward = -_overhead(self.lean, self.side)
        right = np.cross(forward, [*toward(self.turn + 90), 0])
        right /= np.linalg.norm(right)
        axes = np.array([right, np.cross(forward, right), forward])
        optics = np.array([[_FOCAL_PIXELS, 0, WIDTH / 2], [0, _FOCAL_PIXELS, HEIGHT / 2], [0, 0, 1]])
        return np.asarray(optics @ np.column_stack([axes, -axes @ self.position]))

    def project(self, points: ArrayLike) -> Array:
        """Pixels for rows of x, y, z."""
        seen = np.asarray(points) @ self._matrix[:, :3].T + self._matrix[:, 3]
        return np.asarray(seen[..., :2] / seen[..., 2:])

    def plane(self, z: float = 0.0) -> Array:
        """The homography from a level plane to the picture."""
        return np.column_stack([self._matrix[:, :2], self._matrix[:, 2] * z + self._matrix[:, 3]])

    def spot_under(self, pixel: Spot, z: float = 0.0) -> Spot:
        x, y, scale = np.linalg.solve(self.plane(z), [*pixel, 1])
        return float(x / scale), float(y / scale)


@dataclass(frozen=True)
class Lamp:
    """One soft, distant light."""

    side: float = 140.0
    lean: float = 28.0
    level: float = 1.0
    warmth: float = 0.0
    """From -1, by a north window, to 1, under a filament."""

    @cached_property
    def direction(self) -> Array:
        return _overhead(self.lean, self.side)

    def cast(self, points: Array, z: float) -> Array:
        """Where the shadows of points fall on a level plane."""
        return np.asarray(points - (points[:, 2:] - z) * self.direction / self.direction[2])
