"""Printed things: a sheet to draw on in millimetres, and its finished picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import cos, radians, sin
from random import Random
from typing import TypeAlias

import cv2
import numpy as np

from calibration.arrays import Array
from companion.simulator.lens import Spot

Colour: TypeAlias = tuple[int, int, int]
"""Blue, green, red."""

PIXELS_PER_MM = 3.5
_FRACTION_BITS = 4


def rgb(code: str) -> Colour:
    red, green, blue = bytes.fromhex(code)
    return blue, green, red


def mixed(colour: Colour, other: Colour, share: float) -> Colour:
    blue, green, red = (round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))
    return blue, green, red


def misprinted(colour: Colour, chance: Random, most: int = 10) -> Colour:
    blue, green, red = (min(max(value + chance.randint(-most, most), 0), 255) for value in colour)
    return blue, green, red


def arc(centre: Spot, radii: Spot, start: float = 0, end: float = 360) -> list[Spot]:
    angles = np.radians(np.linspace(start, end, 2 + int(abs(end - start) / 10)))
    return [(centre[0] + radii[0] * cos(angle), centre[1] + radii[1] * sin(angle)) for angle in angles]


def rounded(centre: Spot, size: Spot, radius: float) -> list[Spot]:
    """The outline of a rectangle with round corners."""
    x, y = size[0] / 2 - radius, size[1] / 2 - radius
    return [
        point
        for quarter, (dx, dy) in enumerate([(x, y), (-x, y), (-x, -y), (x, -y)])
        for point in arc((centre[0] + dx, centre[1] + dy), (radius, radius), 90 * quarter, 90 * quarter + 90)
    ]


def turned(spot: Spot, angle: float, origin: Spot = (0, 0)) -> Spot:
    """A spot on something that lies at `origin`, turned by `angle`."""
    c, s = cos(radians(angle)), sin(radians(angle))
    return origin[0] + c * spot[0] - s * spot[1], origin[1] + s * spot[0] + c * spot[1]


@dataclass(frozen=True, eq=False)
class Art:
    pixels: Array
    """Blue, green and red, already multiplied by the fourth channel, which is opacity."""
    size: Spot
    edge: Colour


class Sheet:
    """Its middle is (0, 0), and y runs up."""

    def __init__(self, size: Spot, paper: Colour, corner: float = 0.0) -> None:
        self.size = size
        shape = round(size[1] * PIXELS_PER_MM), round(size[0] * PIXELS_PER_MM)
        self.pixels: Array = np.full((*shape, 3), paper, np.uint8)
        self._paper = paper
        self._opacity = np.full(shape, 0 if corner else 255, np.uint8)
        if corner:
            self._fill(self._opacity, rounded((0, 0), (size[0] - 0.6, size[1] - 0.6), corner), (255, 255, 255))

    def fill(self, outline: Sequence[Spot], ink: Colour) -> None:
        self._fill(self.pixels, outline, ink)

    def disc(self, centre: Spot, radius: float, ink: Colour) -> None:
        self.fill(arc(centre, (radius, radius)), ink)

    def stroke(self, path: Sequence[Spot], width: float, ink: Colour, *, closed: bool = False) -> None:
        thickness = max(1, round(width * PIXELS_PER_MM))
        cv2.polylines(self.pixels, [self._fixed(path)], closed, ink, thickness, cv2.LINE_AA, _FRACTION_BITS)

    def cut_out(self, outline: Sequence[Spot]) -> None:
        self._fill(self._opacity, outline, (0, 0, 0))

    def finish(self, edge: Colour | None = None) -> Art:
        covered = cv2.multiply(self.pixels, cv2.merge([self._opacity] * 3), scale=1 / 255)
        return Art(np.dstack([covered, self._opacity]), self.size, edge or mixed(self._paper, (0, 0, 0), 0.3))

    def _fill(self, layer: Array, outline: Sequence[Spot], ink: Colour) -> None:
        cv2.fillPoly(layer, [self._fixed(outline)], ink, cv2.LINE_AA, _FRACTION_BITS)

    def _fixed(self, path: Sequence[Spot]) -> Array:
        height, width = self._opacity.shape
        pixels = np.array(path) * (PIXELS_PER_MM, -PIXELS_PER_MM) + ((width - 1) / 2, (height - 1) / 2)
        return np.asarray(np.round(pixels * 2**_FRACTION_BITS), np.int32)
