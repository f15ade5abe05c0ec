"""Closed shapes in a picture, whatever their colours: dots, square faces and symbols.

Points are complex numbers, x + iy, so that a turn and a scale are one multiplication.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import pi, radians, sqrt

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array, ComplexPoints
from companion.vision.core.illumination import log_levels
from companion.vision.core.plane import Box
from companion.vision.dotto import thresholds
from companion.vision.dotto.sighting import Corners
from hardware.camera import Image

WORKING_SIZE = 1400
_MOST_SPOTS = 1000
COMPASS = np.exp(0.25j * pi * np.arange(8))


@dataclass(frozen=True)
class Outline:
    """The ellipse with its hull's moments is `centre + radius * z + skew * conj(z)`, for z on the unit circle."""

    centre: complex
    radius: float
    skew: complex
    fullness: float
    """The share of the smallest circle round it that its hull fills."""
    squareness: float
    """The share of the smallest rectangle round it that its hull fills."""
    solid: bool
    """Whether it runs along its hull."""
    width: float
    """The side of a square of its area."""
    angle: float

    @property
    def slimness(self) -> float:
        return slimness(self.radius, self.skew)


def slimness(radius: float, skew: complex) -> float:
    """An ellipse's short axis over its long one."""
    return (radius - abs(skew)) / (radius + abs(skew))


@dataclass(frozen=True)
class Spot:
    """A dot or a square that may be a cell."""

    centre: complex
    width: float
    round: bool
    angle: float = 0.0


class Edges:
    """The edges in one part of a picture, apart from some outlines that are known already."""

    def __init__(self, image: Image, box: Box, known: Sequence[Corners] = ()) -> None:
        left, top, right, bottom = box
        self._scale = scale = max(1.0, max(image.shape[:2]) / WORKING_SIZE)
        self._origin, self._known = complex(left, top) + (scale - 1) * (0.5 + 0.5j), known
        self._edges: Image = np.zeros((1, 1), np.uint8)
        if min(right - left, bottom - top) >= 4 * thresholds.SMALLEST_RADIUS * scale:
            crop = image[top:bottom, left:right]
            self._edges = _edges(cv2.resize(crop, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_AREA))

    @cached_property
    def outlines(self) -> list[Outline]:
        return self._trace(self._edges)

    @cached_property
    def bridged(self) -> list[Outline]:
        """With the gaps that sharp corners leave mended, at the cost of joining near neighbours."""
        return self._trace(cv2.dilate(self._edges, np.ones((3, 3), np.uint8)))

    def _trace(self, edges: Image) -> list[Outline]:
        contours, _ = cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        found = (
            _measure(one, self._origin, self._scale)
            for one in contours
            if len(one) > 5 * thresholds.SMALLEST_RADIUS
        )
        return apart_from(self._known, [outline for outline in found if outline])


def find_outlines(image: Image, box: Box) -> list[Outline]:
    return Edges(image, box).outlines


def _edges(image: Image) -> Image:
    smooth = log_levels(cv2.GaussianBlur(image, (5, 5), 1.0))
    steps = cv2.absdiff(smooth[::8, 2:], smooth[::8, :-2])
    noise = sum(cv2.mean(np.minimum(steps, thresholds.LARGEST_NOISE))) / 3
    weak = max(thresholds.WEAK_EDGE, thresholds.EDGE_OVER_NOISE * float(noise))
    return cv2.Canny(smooth, weak, weak * thresholds.STRONG_EDGE / thresholds.WEAK_EDGE, L2gradient=True)


def _measure(contour: Image, origin: complex, scale: float) -> Outline | None:
    hull = cv2.convexHull(contour)
    if (area := cv2.contourArea(hull)) < pi * thresholds.SMALLEST_RADIUS**2:
        return None
    _, sides, angle = cv2.minAreaRect(hull)
    if min(sides) < 0.15 * max(sides):
        return None
    moments = cv2.moments(hull)
    spread = (moments["mu20"] + moments["mu02"]) / area
    lean = complex(moments["mu20"] - moments["mu02"], 2 * moments["mu11"]) / area
    radius = (sqrt(2 * (spread + abs(lean))) + sqrt(2 * max(spread - abs(lean), 0))) / 2
    # An outline with a gap in it is traced out and back, so it encloses nothing but is twice its hull's length.
    enclosed, length = cv2.contourArea(contour) / area, cv2.arcLength(contour, True) / cv2.arcLength(hull, True)
    return Outline(
        centre=origin + complex(moments["m10"], moments["m01"]) / area * scale,
        radius=radius * scale,
        skew=lean / radius * scale,
        fullness=area / (pi * cv2.minEnclosingCircle(hull)[1] ** 2),
        squareness=area / (sides[0] * sides[1]),
        solid=enclosed > 0.88 or (enclosed < 0.3 and 1.7 < length < 2.3),
        width=sqrt(area) * scale,
        angle=radians(angle),
    )


def apart_from(known: Sequence[Corners], outlines: list[Outline]) -> list[Outline]:
    for corners in known:
        quad = np.array(corners, np.float32)
        outlines = [o for o in outlines if cv2.pointPolygonTest(quad, (o.centre.real, o.centre.imag), False) < 0]
    return outlines


def find_spots(outlines: list[Outline]) -> list[Spot]:
    """One spot for each place: the dot, where a square has one inside it."""
    spots = []
    for outline in outlines:
        if not outline.solid or outline.slimness < 0.72:
            continue
        if outline.squareness < 0.86 and outline.fullness > 0.84 * outline.slimness:
            spots.append(Spot(outline.centre, outline.width * 2 / sqrt(pi), round=True))
        elif outline.squareness >= 0.86:
            spots.append(Spot(outline.centre, outline.width, round=False, angle=outline.angle))
    spots = sorted(spots, key=lambda spot: (not spot.round, spot.width))[:_MOST_SPOTS]
    centres, widths = np.array([spot.centre for spot in spots]), np.array([spot.width for spot in spots])
    shares = widths / widths[:, None]
    repeats = (abs(centres[:, None] - centres) < 0.3 * widths) & (shares > 0.3) & (shares < 1.3)
    return [spot for spot, repeat in zip(spots, np.tril(repeats, -1).any(axis=1), strict=True) if not repeat]


def sample(image: Image, points: ComplexPoints, radius: ArrayLike) -> Array:
    """The median colour round each point."""
    around = np.asarray(points)[..., None] + np.asarray(radius)[..., None] * np.append(COMPASS, 0)
    rows = np.clip(around.imag.round().astype(int), 0, image.shape[0] - 1)
    columns = np.clip(around.real.round().astype(int), 0, image.shape[1] - 1)
    return np.asarray(np.median(image[rows, columns], axis=-2))


def colours_of(image: Image, dots: Sequence[Spot]) -> tuple[Array, Array]:
    """Each dot's colour, and the colour just outside it."""
    centres, widths = np.array([dot.centre for dot in dots]), np.array([dot.width for dot in dots])
    return sample(image, centres, 0.2 * widths), sample(image, centres, 0.6 * widths)


def dots_on_white(image: Image, spots: Sequence[Spot]) -> list[Spot]:
    """Round spots on something pale and about as bright as anything in the picture."""
    bright, dots = np.percentile(image[::8, ::8].min(axis=2), 99.5), [spot for spot in spots if spot.round]
    rings = colours_of(image, dots)[1] if dots else np.zeros((0, 3))
    return [
        dot for dot, ring in zip(dots, rings, strict=True) if ring.min() > max(0.7 * bright, 0.55 * ring.max())
    ]
