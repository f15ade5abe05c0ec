"""Four-sided outlines: their geometry, and finding them among a picture's edges."""

import cmath
import math
from collections.abc import Iterator
from typing import TypeAlias

import cv2
import numpy as np

from calibration.arrays import Array, Mask, Matrix, Points
from companion.vision.ditto import thresholds
from hardware.camera import Image

Quad: TypeAlias = Array
"""Four corners, clockwise on the screen. A card's first side is its top."""


def _sides(quad: Quad) -> list[complex]:
    """Plain numbers, which are many times quicker than numpy for so few."""
    corners = [complex(x, y) for x, y in quad.tolist()]
    return [corners[(index + 1) % 4] - corners[index] for index in range(4)]


def extent(quad: Quad) -> tuple[float, float]:
    """Width and height."""
    top, right, bottom, left = map(abs, _sides(quad))
    return (top + bottom) / 2, (left + right) / 2


def area(quad: Quad) -> float:
    return float(cv2.contourArea(quad.astype(np.float32)))


def shared_area(one: Quad, other: Quad) -> float:
    return float(cv2.intersectConvexConvex(one.astype(np.float32), other.astype(np.float32))[0])


def overlap(one: Quad, other: Quad) -> float:
    """As a share of the smaller."""
    return shared_area(one, other) / max(1.0, min(area(one), area(other)))


def contains(quad: Quad, point: Points) -> bool:
    return cv2.pointPolygonTest(quad.astype(np.float32), (float(point[0]), float(point[1])), False) >= 0


def box(width: float, height: float) -> Quad:
    """The outer edge of a picture, whose first pixel is centred on (0, 0)."""
    return np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32) - 0.5


def mapping(source: Quad, target: Quad) -> Matrix:
    return np.asarray(cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32)))


def mapped(points: Points, homography: Matrix) -> Points:
    return np.asarray(cv2.perspectiveTransform(points[None].astype(np.float32), homography), np.float32).reshape(
        -1, 2
    )


def upright(quad: Quad) -> Quad:
    """The same outline, clockwise and starting along a short side."""
    if cv2.contourArea(quad.astype(np.float32), oriented=True) < 0:
        quad = quad[::-1]
    width, height = extent(quad)
    return np.roll(quad, 1, axis=0) if width > height else quad


def could_be_rectangle(quad: Quad, slack: float = 1.0) -> bool:
    """As a camera that looks roughly down would see one, or with `slack` over 1, one that looks from the side."""
    sides = _sides(quad)
    if not all(1 < abs(side) < math.inf for side in sides):
        return False
    return all(
        abs(math.cos(cmath.phase(sides[index] / sides[index - 1]))) < slack * thresholds.MOST_SKEW
        and abs(sides[index] / sides[index - 2]) < slack * thresholds.MOST_STRETCH
        for index in range(4)
    )


def touches(mask: Mask, quad: Quad, frame: Quad) -> bool:
    """Whether a mask of the whole frame, at any size, is set anywhere inside an outline."""
    inside = np.zeros_like(mask)
    cv2.fillConvexPoly(inside, (quad * mask.shape[1] / frame[2, 0]).astype(np.int32), (1,))
    return bool(mask[inside > 0].any())


def fit_quad(contour: Array) -> Quad | None:
    """The outline whose sides follow a contour's, so that rounded corners come out sharp."""
    hull = cv2.convexHull(contour)
    rough = cv2.approxPolyDP(hull, 0.04 * cv2.arcLength(hull, True), True)[:, 0].astype(np.float32)
    if len(rough) != 4:
        return None
    points = hull[:, 0].astype(np.float32)
    rim = np.linspace(points, np.roll(points, -1, axis=0), 12, endpoint=False).reshape(-1, 2)
    weights = np.tile(np.linalg.norm(np.roll(points, -1, axis=0) - points, axis=1), 12)
    unit = mapped(rim, mapping(rough, 2 * box(1, 1)))
    lines = []
    for axis, sign in ((1, -1), (0, 1), (1, 1), (0, -1)):
        along = (sign * unit[:, axis] > 0.7) & (np.abs(unit[:, 1 - axis]) < 0.8)
        if along.sum() < 2:
            return None
        lines.append(_line_through(rim[along], weights[along]))
    meetings = np.cross(np.roll(lines, 1, axis=0), lines)
    if np.abs(meetings[:, 2]).min() < 0.5:
        return None
    quad = upright((meetings[:, :2] / meetings[:, 2:]).astype(np.float32))
    fits = (
        could_be_rectangle(quad)
        and thresholds.LEAST_FIT < cv2.contourArea(hull) / area(quad) < 1 / thresholds.LEAST_FIT
    )
    return quad if fits else None


def _line_through(points: Points, weights: Array) -> Array:
    centre = weights @ points / weights.sum()
    offsets = points - centre
    normal = np.linalg.eigh((offsets.T * weights) @ offsets)[1][:, 0]
    return np.append(normal, -normal @ centre)


def closed_shapes(image: Image, min_area: float, max_area: float, *, framed: bool = False) -> Iterator[Array]:
    """The contours that the picture's edges enclose. If `framed`, its own border closes them too."""
    smooth = cv2.GaussianBlur(image, (0, 0), 1.0)
    highlights = float(np.percentile(smooth[::8, ::8], 99))
    dx, dy = (cv2.Sobel(smooth, cv2.CV_16S, *order) for order in ((1, 0), (0, 1)))
    for level in thresholds.EDGE_LEVELS:
        edges = cv2.Canny(dx, dy, level * highlights / 2, level * highlights, L2gradient=True)
        if framed:
            edges[[0, -1]] = edges[:, [0, -1]] = 255
        closed = cv2.dilate(edges, np.ones((3, 3), np.uint8))
        contours = cv2.findContours(closed, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        yield from (contour for contour in contours if min_area < cv2.contourArea(contour) < max_area)


def find_quads(image: Image, min_area: float, max_area: float) -> list[Quad]:
    """Closed outlines of about a card's shape: its edge, or a frame printed on it. Largest first."""
    quads: list[Quad] = []
    for contour in closed_shapes(image, min_area, max_area):
        if not _is_among(contour, quads) and (quad := fit_quad(contour)) is not None:
            quads.append(quad)
    return sorted(quads, key=area, reverse=True)


def _is_among(contour: Array, quads: list[Quad]) -> bool:
    hull = cv2.convexHull(contour)[:, 0]
    size, point = area(hull), hull.mean(axis=0)
    alike = (quad for quad in quads if contains(quad, point) and abs(area(quad) / size - 1) < 0.06)
    return any(shared_area(quad, hull) > 0.95 * size for quad in alike)
