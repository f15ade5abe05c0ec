"""How slabs and cubes look through the lens."""

from dataclasses import dataclass
from functools import cache
from itertools import product
from math import ceil, radians, sin

import cv2
import numpy as np

from calibration.arrays import Array
from companion.simulator.lens import Lamp, Viewpoint
from companion.simulator.pieces import NORMALS, UP, Cube, Slab, rotation

SHADOW_DEPTH = 0.42
_AMBIENT = 0.52
_ROUNDING = 0.24
"""A cube's edge radius, as a share of half its side."""
_OVERSAMPLING = 2
_CORNERS = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)], float)
_FACE_AXES = [
    np.array([right, np.cross(normal, right), normal])
    for normal, right in zip(NORMALS, np.eye(3)[[0, 0, 1, 1, 0, 0]], strict=True)
]


@dataclass(frozen=True, eq=False)
class Sprite:
    """Drawn as `picture * keep / 255 + colour`. A shadow has no colour."""

    left: int
    top: int
    keep: Array
    colour: Array | None = None


def sprite_from(left: int, top: int, pixels: Array) -> Sprite:
    """From four channels, as in `Art`."""
    keep = cv2.cvtColor(cv2.bitwise_not(cv2.extractChannel(pixels, 3)), cv2.COLOR_GRAY2BGR)
    return Sprite(left, top, keep, cv2.cvtColor(pixels, cv2.COLOR_BGRA2BGR))


def softened(mask: Array, blur: int) -> Array:
    return cv2.blur(cv2.blur(mask, (blur | 1, blur | 1)), (blur | 1, blur | 1))


class _Window:
    """The part of the picture round some points."""

    def __init__(self, points: Array, margin: int = 2, scale: int = 1) -> None:
        self._corner = np.floor(points.min(axis=0)) - margin
        self.left, self.top = self._corner.astype(int).tolist()
        width, height = (np.ceil(points.max(axis=0)) + margin - self._corner).astype(int).tolist()
        self.size = width * scale, height * scale
        self._scale = scale

    def warp(self, pixels: Array, corners: Array, border: int = cv2.BORDER_CONSTANT) -> Array:
        height, width = pixels.shape[:2]
        own = (_CORNERS * (1, -1) + 1) / 2 * (width, height) - 0.5
        matrix = cv2.getPerspectiveTransform(own.astype(np.float32), self._inside(corners))
        return cv2.warpPerspective(pixels, matrix, self.size, borderMode=border)

    def hull(self, points: Array) -> Array:
        mask = np.zeros(self.size[::-1], np.uint8)
        outline = np.round(cv2.convexHull(self._inside(points)) * 16).astype(np.int32)
        return cv2.fillConvexPoly(mask, outline, (255,), cv2.LINE_8, 4)

    def shadow(self, darkness: Array) -> Sprite:
        return Sprite(self.left, self.top, cv2.cvtColor(cv2.bitwise_not(darkness), cv2.COLOR_GRAY2BGR))

    def _inside(self, points: Array) -> Array:
        return np.asarray((points - self._corner + 0.5) * self._scale - 0.5, np.float32)


def slab_sprites(slab: Slab, lens: Viewpoint, lamp: Lamp) -> tuple[Sprite, Sprite]:
    """Its shadow and its body."""
    art, flip = (slab.back, slab.flip - 180) if slab.back and slab.flip > 90 else (slab.face, slab.flip)
    flat = np.column_stack([_CORNERS * art.size / 2, np.zeros(4)])
    raised = abs(sin(radians(flip))) * art.size[0] / 2
    top = flat @ (rotation(UP, slab.angle) @ rotation((0, 1, 0), flip)).T + (*slab.at, slab.top + raised)
    upper, lower = lens.project(top), lens.project(top - (0, 0, slab.thickness))
    opacity = cv2.extractChannel(art.pixels, 3)

    window = _Window(np.vstack([upper, lower]))
    body = window.warp(art.pixels, upper)
    if steps := min(int(np.abs(upper - lower).max()), 4):
        wall = np.max([window.warp(opacity, lower + (upper - lower) * n / steps) for n in range(steps)], axis=0)
        showing = cv2.multiply(wall, cv2.bitwise_not(cv2.extractChannel(body, 3)), scale=1 / 255)
        body = cv2.add(body, cv2.merge([cv2.convertScaleAbs(showing, alpha=v / 255) for v in (*art.edge, 255)]))

    fallen, blur = lens.project(lamp.cast(top, slab.z)), ceil(3 + 0.5 * (slab.top - slab.z))
    ground = _Window(fallen, margin=blur + 2)
    darkness = cv2.convertScaleAbs(softened(ground.warp(opacity, fallen), blur), alpha=SHADOW_DEPTH)
    return ground.shadow(darkness), sprite_from(window.left, window.top, body)


@cache
def _rounded_cube() -> Array:
    """Points on the surface of a cube that runs from -1 to 1."""
    ways = np.array([way for way in product((0, 0.45, 1), repeat=3) if any(way)])
    corner = 1 - _ROUNDING + _ROUNDING * ways / np.linalg.norm(ways, axis=1, keepdims=True)
    return np.vstack([corner * signs for signs in product((-1, 1), repeat=3)])


@cache
def _face_normals(side: int) -> Array:
    """Bending these toward the edges makes flat faces look rounded."""
    across = np.linspace(-1, 1, side, dtype=np.float32)
    bend = np.sign(across) * np.maximum(np.abs(across) - (1 - _ROUNDING), 0) / _ROUNDING
    normals = np.dstack([*np.meshgrid(bend, -bend), np.ones((side, side), np.float32)])
    return np.asarray(normals / np.linalg.norm(normals, axis=2, keepdims=True))


def _lit(pixels: Array, light: Array, halfway: Array, level: float) -> Array:
    """`light` and `halfway`, which points between lamp and camera, are in the face's own axes."""
    normals = _face_normals(len(pixels))
    shade = _AMBIENT + (1 - _AMBIENT) * np.clip(normals @ light / level, 0, 1.1)
    gloss = 46 * np.maximum(normals @ halfway, 0) ** 90
    return np.asarray(cv2.convertScaleAbs(pixels[..., :3] * shade[..., None] + gloss[..., None]))


def cube_sprites(cube: Cube, lens: Viewpoint, lamp: Lamp) -> tuple[Sprite, Sprite]:
    """Its shadow and its body."""
    half, turn = cube.size / 2, rotation(UP, cube.angle) @ cube.tilt
    surface = _rounded_cube() @ turn.T * half
    centre = np.array([*cube.at, cube.z + cube.lift - surface[:, 2].min()])
    surface += centre
    outline, eye = lens.project(surface), lens.position - centre
    halfway = lamp.direction + eye / np.linalg.norm(eye)
    halfway /= np.linalg.norm(halfway)

    window = _Window(outline, scale=_OVERSAMPLING)
    body = np.full((*window.size[::-1], 3), cube.faces[0].edge, np.uint8)
    for art, own_axes in zip(cube.faces, _FACE_AXES, strict=True):
        axes = own_axes @ turn.T
        if axes[2] @ eye > half + 1:
            corners = lens.project(centre + half * (_CORNERS @ axes[:2] + axes[2]))
            lit = _lit(art.pixels, axes @ lamp.direction, axes @ halfway, lamp.direction[2])
            cv2.copyTo(window.warp(lit, corners, cv2.BORDER_REPLICATE), window.hull(corners), body)
    opaque = cv2.cvtColor(body, cv2.COLOR_BGR2BGRA)
    cut = cv2.bitwise_and(opaque, opaque, mask=window.hull(outline))
    small = cv2.resize(cut, None, fx=1 / _OVERSAMPLING, fy=1 / _OVERSAMPLING, interpolation=cv2.INTER_AREA)
    return _cube_shadow(cube, surface, lens, lamp), sprite_from(window.left, window.top, small)


def _cube_shadow(cube: Cube, surface: Array, lens: Viewpoint, lamp: Lamp) -> Sprite:
    """What the lamp casts, and the gloom close round its foot."""
    fallen = lens.project(lamp.cast(surface, cube.z))
    foot = lens.project(surface * (1, 1, 0) + (0, 0, cube.z))
    blur = ceil(0.45 * cube.size + 0.4 * cube.lift)
    ground = _Window(np.vstack([fallen, foot]), margin=blur + 2)
    darkness = cv2.addWeighted(
        ground.hull(fallen), 0.85 * SHADOW_DEPTH, ground.hull(foot), 0.3 / (1 + cube.lift), 0
    )
    return ground.shadow(softened(darkness, blur))
