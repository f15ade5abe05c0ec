"""The camera and the lamps. The table is the plane z = 0, and a usual die has an edge of 1."""

import math
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from tools.pips.chance import Chance
from tools.pips.surfaces import SIDE

_ANY_WAY_UP = 41  # degrees from vertical; past this, only the picture's own "up" tells a top from a side
_STEEPEST = 58


@dataclass(frozen=True, eq=False)
class Pinhole:
    eye: Array
    lens: Array
    """From a direction in the world to homogeneous pixels."""
    upright: bool
    """Whether turning the picture would make its tops and sides ambiguous."""

    def project(self, points: Array) -> Array:
        pixels = (points - self.eye) @ self.lens.T
        flat: Array = pixels[..., :2] / pixels[..., 2:]
        return flat

    def table_to_pixels(self) -> Array:
        return np.column_stack([self.lens[:, :2], -self.lens @ self.eye])


@dataclass(frozen=True, eq=False)
class Light:
    direction: Array
    """Toward the lamp."""
    colour: Array
    softness: float


def turn_about_z(angle: float) -> Array:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def any_camera(chance: Chance, edge: float, *, overhead: bool) -> Pinhole:
    """A camera in which a usual die's edge spans about `edge` pixels."""
    upright = not overhead and chance.odds(0.22)
    tilt = math.radians(chance.between(30, _STEEPEST) if upright else _ANY_WAY_UP * chance.between(0, 1) ** 0.8)
    roll = chance.around(0.35) if upright else chance.angle()
    distance = SIDE / edge * chance.scale(2.5, 10) + 2
    cos, sin = math.cos(tilt), math.sin(tilt)
    axes = np.array([[1, 0, 0], [0, -cos, -sin], [0, sin, -cos]]) @ turn_about_z(chance.angle())
    # Away from a picture's centre, or once a board is rectified, sides show but the top is not squashed.
    stretch = cos ** -chance.between(0, 0.3 if upright else 1.1)
    squash = np.diag([1, stretch, 1])
    aspect = chance.scale(0.8, 1.25) if chance.odds(0.15) else 1
    focal = edge * distance
    sensor = np.array([[focal * aspect, 0, SIDE / 2], [0, focal / aspect**0.5, SIDE / 2], [0, 0, 1]])
    return Pinhole((0, 0, 0.5) - axes[2] * distance, sensor @ turn_about_z(roll) @ squash @ axes, upright)


def any_lamps(chance: Chance) -> tuple[float, list[Light]]:
    """The ambient light and the lamps, which together light the table to about 1."""
    ambient = chance.scale(0.1, 0.85)
    shares = chance.rng.dirichlet([2] * chance.count(1, 2)) * (1 - ambient)
    lamps = []
    for share in shares:
        height = math.radians(chance.between(25, 88))
        direction = np.append(chance.heading() * math.cos(height), math.sin(height))
        warmth = chance.around(0.25)
        colour = np.array([1 - warmth, 1, 1 + warmth]) * share / direction[2] ** 0.8
        lamps.append(Light(direction, colour.astype(np.float32), chance.scale(0.02, 0.3)))
    return ambient, lamps
