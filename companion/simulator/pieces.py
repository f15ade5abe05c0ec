"""What lies on the table. A piece never changes: moving one makes another."""

from dataclasses import dataclass, replace
from math import radians
from typing import Self, TypeAlias

import cv2
import numpy as np

from calibration.arrays import Array
from companion.simulator.artwork import Art, Colour
from companion.simulator.lens import Spot

Axis: TypeAlias = tuple[float, float, float]

UP: Axis = (0, 0, 1)
NORMALS = np.array([UP, (0, -1, 0), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, 0, -1)], float)
"""Where each of a cube's faces points before it is turned. Opposite faces' indices add to 5."""


def rotation(axis: Axis, angle: float) -> Array:
    return np.asarray(cv2.Rodrigues(np.array(axis, float) * radians(angle))[0])


@dataclass(frozen=True, kw_only=True)
class Piece:
    at: Spot
    z: float = 0.0
    """The height of what it rests on."""
    lift: float = 0.0
    angle: float = 0.0

    @property
    def top(self) -> float:
        return self.z + self.lift

    def on_the_way(self, goal: Self, share: float) -> Self:
        def part(start: float, end: float) -> float:
            return start + (end - start) * share

        return replace(
            goal,
            at=(part(self.at[0], goal.at[0]), part(self.at[1], goal.at[1])),
            z=part(self.z, goal.z),
            lift=part(self.lift, goal.lift),
            angle=self.angle + ((goal.angle - self.angle + 180) % 360 - 180) * share,
        )


@dataclass(frozen=True)
class Slab(Piece):
    """A card, a deck, a token or a board."""

    face: Art
    back: Art | None = None
    thickness: float = 0.4
    flip: float = 0.0
    """180 is face down."""

    @property
    def top(self) -> float:
        return super().top + self.thickness

    def on_the_way(self, goal: Self, share: float) -> Self:
        return replace(super().on_the_way(goal, share), flip=self.flip + (goal.flip - self.flip) * share)


@dataclass(frozen=True)
class Cube(Piece):
    faces: tuple[Art, ...]
    pose: tuple[float, ...] = (1, 0, 0, 0, 1, 0, 0, 0, 1)
    """How it has been tilted, as a matrix. `angle` then turns it on the spot."""

    @property
    def size(self) -> float:
        return self.faces[0].size[0]

    @property
    def top(self) -> float:
        return super().top + self.size

    @property
    def tilt(self) -> Array:
        return np.reshape(self.pose, (3, 3))

    def facing(self, way: Axis = UP) -> int:
        """Which face points that way, `angle` aside."""
        return int(np.argmax(NORMALS @ self.tilt.T @ way))

    def tilted(self, way: Spot) -> Self:
        """After a quarter roll in a direction such as (0, 1)."""
        return self._posed(np.round(rotation((-way[1], way[0], 0), 90) @ self.tilt))

    def showing(self, face: int) -> Self:
        """Rolled the shortest way that brings a face to the top."""
        x, y, z = np.round(self.tilt @ NORMALS[face])
        if z < 0:
            return self.tilted((0, 1)).tilted((0, 1))
        return self if z else self.tilted((-x, -y))

    def on_the_way(self, goal: Self, share: float) -> Self:
        whole_roll = cv2.Rodrigues(np.asarray(goal.tilt @ self.tilt.T, float))[0]
        return super().on_the_way(goal, share)._posed(cv2.Rodrigues(whole_roll * share)[0] @ self.tilt)

    def _posed(self, tilt: Array) -> Self:
        return replace(self, pose=tuple(tilt.ravel().tolist()))


@dataclass(frozen=True)
class Hand(Piece):
    """`at` is between finger and thumb, and `angle` is the way that the arm points."""

    skin: Colour
    sleeve: Colour
    spread: bool = False
