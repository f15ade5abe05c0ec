"""A random picture of dice on a table, with the truth about it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.arrays import Array
from tools.pips import clutter, relief, surfaces
from tools.pips.chance import Chance, soften
from tools.pips.die import GAMMA, RenderedDie, any_make, lookalike, paint
from tools.pips.sensor import develop
from tools.pips.surfaces import SHAPE, SIDE
from tools.pips.viewpoint import Light, Pinhole, any_camera, any_lamps

_LARGE = 55  # pixels; from here up, one glossy pip is big enough to pass for a small die
_SQUARE = np.array([(-1, -1, 1), (1, -1, 1), (1, 1, 1), (-1, 1, 1)], float)
_PIP_AREA = np.array([(x, y, 1) for x in np.linspace(-0.62, 0.62, 5) for y in np.linspace(-0.62, 0.62, 5)])
_SIDES = np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)], float)


@dataclass(frozen=True, eq=False)
class DicePicture:
    image: Array
    tops: Array
    """A row for each die: x, y and edge in pixels, its value, and the share of its pip area that is in view."""
    decoys: Array
    """Rows of x, y and edge for likely mistakes: side faces, pips, cubes that are not dice, and board squares."""
    edge: float
    upright: bool


def any_scene(chance: Chance) -> DicePicture:
    return _scene(chance, surfaces.any_surface, on_board=chance.odds(0.22))


def glinting_scene(chance: Chance) -> DicePicture:
    """Half of these have no dice, so that more of the clutter shows."""
    return _scene(chance, relief.any_relief, bare=chance.odds(0.5))


def _scene(
    chance: Chance, surface: Callable[[Chance], Array], *, on_board: bool = False, bare: bool = False
) -> DicePicture:
    edge = chance.scale(27, 46) if on_board or chance.odds(0.88) else chance.scale(46, 200)
    camera = any_camera(chance, edge, overhead=on_board)
    pitch = chance.between(1.04, 1.5)
    dice = [] if bare else _in_rows(chance, SIDE / edge, pitch) if on_board else _thrown(chance, SIDE / edge)
    dice.sort(key=lambda die: -math.dist(camera.eye[:2], (die.x, die.y)))
    table = surfaces.board(chance, pitch * edge) if on_board else surface(chance)
    if dice and not on_board and chance.odds(0.1):  # dice that barely stand out from the table
        table = table * (dice[0].make.body * chance.between(0.8, 1.05) / (table.mean(axis=(0, 1)) + 0.01))
    ambient, lamps = any_lamps(chance)
    light = _lay(chance, table, camera, edge, on_board) * _table_light(chance, dice, camera, ambient, lamps, edge)
    owners = np.full(SHAPE, -1)
    for number, die in enumerate(dice):
        owners.flat[paint(chance, light, die, camera, ambient, lamps)] = number
    if chance.odds(0.3 if on_board else 0.06):
        picture, cover = clutter.hand(chance, cv2.pow(light.clip(1e-5, None), 1 / GAMMA), edge)
        light, owners[cover > 0.5] = cv2.pow(picture.clip(1e-5, None), GAMMA), -1
    tops = np.array([_top(die, camera, owners == number) for number, die in enumerate(dice)]).reshape(-1, 5)
    decoys = [tops[tops[:, 3] == 0, :3], *(_side_faces(die, camera, edge) for die in dice)]
    if edge > _LARGE:
        decoys += [_pips(die, camera, edge) for die in dice]
    if on_board:
        squares = np.column_stack([chance.rng.integers(-2, 3, (10, 2)) * pitch, np.zeros(10)])
        decoys.append(np.column_stack([camera.project(squares), np.full(10, edge)]))
    image = develop(chance, light, float(tops[:, 2].min(initial=edge)))
    return DicePicture(image, tops[tops[:, 3] > 0], np.vstack(decoys), edge, camera.upright)


def _in_rows(chance: Chance, span: float, pitch: float) -> list[RenderedDie]:
    light = any_make(chance)
    makes = [light, any_make(chance)]
    if chance.odds(0.6):  # the usual pair of teams
        pale, dark = chance.pick((chance.white, chance.timber), (3, 1))(), chance.black()
        pale *= max(1, 0.7 / pale.max())
        makes = [
            replace(light, body=body, swirl=body * 0.92, inks=np.tile(ink, (7, 1)), clearness=0)
            for body, ink in ((pale, dark), (dark, chance.white()))
        ]
    reach, fullness, askew = int(span / pitch / 2 + 0.5), chance.between(0.1, 0.65), min(pitch - 1, 0.25)
    return [
        RenderedDie(
            chance.pick(makes),
            column * pitch + chance.around(askew / 3),
            row * pitch + chance.around(askew / 3),
            1,
            chance.around(askew * 0.8) + chance.count(0, 3) * math.pi / 2,
            chance.count(1, 6),
        )
        for row in range(-reach, reach + 1)
        for column in range(-reach, reach + 1)
        if chance.odds(fullness)
    ]


def _thrown(chance: Chance, span: float) -> list[RenderedDie]:
    """Some scattered, some pushed up against another."""
    makes = [(any_make(chance), chance.scale(0.75, 1.25)) for _ in range(chance.pick((1, 3, 10), (1, 1, 2)))]
    huddle, tidy = chance.pick((0, 0.5, 0.95)), chance.odds(0.3)
    dice: list[RenderedDie] = []
    for _ in range(0 if chance.odds(0.12) else chance.count(1 + int(span), 2 + int(span * 2.6))):
        make, edge = chance.pick(makes)
        make, value = lookalike(chance, make) if chance.odds(0.04) else make, chance.count(1, 6)
        die = RenderedDie(
            make, chance.around(span * 0.42), chance.around(span * 0.42), edge, chance.angle(), value
        )
        if dice and chance.odds(huddle):
            die = _beside(chance, die, chance.pick(dice), tidy)
        if not any(_collide(die, other) for other in dice):
            dice.append(die)
    return dice


def _beside(chance: Chance, die: RenderedDie, other: RenderedDie, tidy: bool) -> RenderedDie:
    bearing = other.yaw + chance.count(0, 3) * math.pi / 2 + chance.around(0.1) if tidy else chance.angle()
    die = replace(die, yaw=other.yaw + chance.count(0, 3) * math.pi / 2 + chance.around(0.06 if tidy else 0.8))
    for distance in np.linspace(1, 1.42, 8) * (die.edge + other.edge) / 2:
        die = replace(die, x=other.x + distance * math.cos(bearing), y=other.y + distance * math.sin(bearing))
        if not _collide(die, other):
            break
    return die


def _collide(one: RenderedDie, other: RenderedDie) -> bool:
    if math.hypot(one.x - other.x, one.y - other.y) > 0.71 * (one.edge + other.edge):
        return False
    first, second = (((die.x, die.y), (die.edge * 0.96,) * 2, math.degrees(die.yaw)) for die in (one, other))
    return bool(cv2.rotatedRectangleIntersection(first, second)[0] != cv2.INTERSECT_NONE)


def _lay(chance: Chance, table: Array, camera: Pinhole, edge: float, on_board: bool) -> Array:
    """The table as the camera sees it, in linear light."""
    canvas = cv2.convertScaleAbs(table, alpha=255)
    if chance.odds(0.15 if on_board else 0.5):
        clutter.litter(chance, canvas, edge)
    to_table = np.array([[1, 0, -SIDE / 2], [0, 1, -SIDE / 2], [0, 0, edge]])
    seen = cv2.warpPerspective(canvas, camera.table_to_pixels() @ to_table, SHAPE, borderMode=cv2.BORDER_REFLECT)
    return cv2.LUT(seen, np.linspace(0, 1, 256, dtype=np.float32) ** GAMMA)


def _table_light(
    chance: Chance, dice: list[RenderedDie], camera: Pinhole, ambient: float, lamps: list[Light], edge: float
) -> Array:
    hulls = [die.hull() for die in dice]
    contact = _shadows(hulls, camera, np.array([0, 0, 1]), edge * chance.between(0.08, 0.25))
    channels = [ambient * (1 - chance.between(0.3, 0.95) * contact)] * 3
    for lamp in lamps:
        lit = (1 - _shadows(hulls, camera, lamp.direction, edge * lamp.softness)) * float(lamp.direction[2])
        channels = [channel + lit * float(part) for channel, part in zip(channels, lamp.colour, strict=True)]
    return cv2.merge(channels)


def _shadows(hulls: list[Array], camera: Pinhole, toward: Array, blur: float) -> Array:
    mask = np.zeros(SHAPE, np.uint8)
    for hull in hulls:
        fallen = camera.project(hull - hull[:, 2:] * toward / toward[2])
        cv2.fillConvexPoly(mask, cv2.convexHull(np.rint(fallen).astype(np.int32)), (1,))
    return soften(mask.astype(np.float32), blur)


def _top(die: RenderedDie, camera: Pinhole, own: Array) -> tuple[float, ...]:
    corners = camera.project(die.to_world(_SQUARE))
    # Between the square root of the area and the longest direction, so that a slanted face fits its crop.
    longest, shortest = np.linalg.svd(corners[[1, 3]] - corners[0], compute_uv=False)
    x, y = np.rint(camera.project(die.to_world(_PIP_AREA))).astype(int).T
    inside = (x >= 0) & (x < SIDE) & (y >= 0) & (y < SIDE)
    in_view = own[y[inside], x[inside]].sum() / len(x)
    return (*corners.mean(axis=0), longest**0.7 * shortest**0.3, die.value * die.make.genuine, in_view)


def _pips(die: RenderedDie, camera: Pinhole, edge: float) -> Array:
    layout = die.make.layouts[die.value, : die.value]
    places = camera.project(die.to_world(np.column_stack([layout, np.ones(die.value)])))
    return np.column_stack([places, np.full(die.value, edge * die.edge * die.make.radii[die.value])])


def _side_faces(die: RenderedDie, camera: Pinhole, edge: float) -> Array:
    centres = die.to_world(_SIDES)
    outward = (centres - die.to_world(np.zeros(3))) * (2 / die.edge)
    shown = centres[outward @ camera.eye > 0.35 * np.linalg.norm(camera.eye)]
    return np.column_stack([camera.project(shown), np.full(len(shown), edge * die.edge * 0.9)])
