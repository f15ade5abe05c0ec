"""One rounded die with drilled pips, ray-traced into a picture."""

from dataclasses import dataclass, replace

import numpy as np

from calibration.arrays import Array
from tools.pips.chance import Chance
from tools.pips.viewpoint import Light, Pinhole, turn_about_z

GAMMA = 2.2
_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
_PIPS = {
    1: [(0, 0)],
    2: _CORNERS[:2],
    3: [*_CORNERS[:2], (0, 0)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: [*_CORNERS, (-1, 0), (1, 0)],
}
_CUBE = np.array(list(np.ndindex(2, 2, 2))) * 2.0 - 1
_EDGE_MIDDLES = np.array([place for place in np.ndindex(3, 3, 3) if place.count(1) == 1]) - 1.0
_LUMA = np.array([0.11, 0.59, 0.3])


@dataclass(frozen=True, eq=False)
class Make:
    """What the dice of one set share. Lengths are in half edges; arrays by value have an unused row 0."""

    body: Array
    swirl: Array
    swirl_grain: float
    inks: Array
    radii: Array
    layouts: Array
    bevel: float
    ball: float
    """The radius of the sphere that cuts the corners off."""
    depth: float
    gloss: float
    sharpness: float
    clearness: float
    dish: float
    """How far the faces sank as the plastic cooled, which bends the lamps' reflections across them."""
    genuine: bool = True


@dataclass(frozen=True, eq=False)
class RenderedDie:
    make: Make
    x: float
    y: float
    edge: float
    yaw: float
    value: int

    def to_world(self, points: Array) -> Array:
        """From the die's own frame, in which it fills -1 to 1."""
        world: Array = points @ turn_about_z(self.yaw).T * (self.edge / 2) + (self.x, self.y, self.edge / 2)
        return world

    def hull(self) -> Array:
        corners = _CUBE * min(1 - 0.3 * self.make.bevel, self.make.ball / 3**0.5)
        return self.to_world(np.vstack([corners, _EDGE_MIDDLES * (1 - 0.2 * self.make.bevel)]))


def any_make(chance: Chance) -> Make:
    body = chance.pick(
        (chance.white, chance.black, chance.vivid, chance.timber, chance.colour), (8, 3.5, 7, 1.2, 1)
    )()
    inks = np.tile(_ink_for(chance, body), (7, 1))
    radius = chance.between(0.16, 0.26) if chance.odds(0.85) else chance.between(0.115, 0.16)
    radii = np.array([0, *[radius] * 6], np.float32)
    if chance.odds(0.25):
        radii[1] = chance.between(radius, 0.46)
        radii[2:5] *= chance.between(1, 1.2)
    if body @ _LUMA > 0.6 and chance.odds(0.25):
        for value in chance.pick(((1,), (1, 4), (1, 2, 3, 4, 5, 6)), (2, 2, 1)):
            inks[value] = (
                chance.tone((-0.03, 0.02), (0.7, 1), (0.5, 0.9)) if value in (1, 4) else chance.vivid() * 0.7
            )
    ball = chance.between(1.33, 1.58) if chance.odds(0.55) else 1.8
    marbled = chance.odds(0.18)
    return Make(
        body=body,
        swirl=body + (chance.colour() - body) * chance.between(0.15, 0.5) if marbled else body * 0.96,
        swirl_grain=chance.scale(0.04, 0.4),
        inks=inks,
        radii=radii,
        layouts=_layouts(chance, radius, ball),
        bevel=chance.scale(0.05, 0.38),
        ball=ball,
        depth=chance.between(0, 0.9),
        gloss=chance.scale(0.03, 1.5),
        sharpness=chance.scale(8, 200),
        dish=chance.between(0.05, 0.3) if chance.odds(0.35) else 0,
        clearness=chance.between(0.3, 1) if np.ptp(body) > 0.25 and chance.odds(0.3) else 0,
    )


def lookalike(chance: Chance, make: Make) -> Make:
    """The make with marks that no die has: none, a ring, or a scatter."""
    bearings = np.linspace(0, 2 * np.pi, 6, endpoint=False)
    ring = np.column_stack([np.cos(bearings), np.sin(bearings)]) * chance.between(0.45, 0.7)
    layout = chance.pick((np.full((6, 2), 9.0), ring, chance.rng.uniform(-0.7, 0.7, (6, 2))))
    return replace(make, layouts=np.tile(layout.astype(np.float32), (7, 1, 1)), genuine=False)


def _ink_for(chance: Chance, body: Array) -> Array:
    while True:
        ink = chance.pick((chance.black, chance.white, chance.vivid, chance.colour), (8, 8, 2, 1))()
        if abs((ink - body) @ _LUMA) > 0.24 or np.abs(ink - body).max() > 0.42:
            return ink


def _layouts(chance: Chance, radius: float, ball: float) -> Array:
    """For each value, six pip centres; spare ones repeat the first."""
    spread = chance.between(max(0.35, 1.65 * radius), min(0.62, 0.84 - radius, ball - 0.72 - radius / 2))
    long_side = max(spread, radius * chance.between(2.05, 2.5))
    layouts = np.zeros((7, 6, 2), np.float32)
    for value, pips in _PIPS.items():
        layouts[value] = np.array((pips + pips[:1] * 5)[:6]) * spread
    layouts[6] *= (max(1.25 * radius / spread, min(1, chance.between(0.62, 1.2))), long_side / spread)
    if chance.odds(0.15):
        layouts[2] *= chance.between(0.75, 1)
    if chance.odds(0.06):  # some makers set the two pips square to an edge
        layouts[2] *= (0, 1)
    return layouts


def paint(
    chance: Chance, light: Array, die: RenderedDie, camera: Pinhole, ambient: float, lamps: list[Light]
) -> Array:
    """Draw the die into a picture in linear light, and return the flat indices of the pixels that it covers."""
    outline = camera.project(die.to_world(_CUBE))
    left, top = np.maximum(outline.min(axis=0) - 1, 0).astype(int)
    right, bottom = np.minimum(outline.max(axis=0) + 2, light.shape[1::-1]).astype(int)
    if right <= left or bottom <= top:
        return np.empty(0, int)
    rows, columns = np.mgrid[top:bottom, left:right].reshape(2, -1)
    into_die = turn_about_z(-die.yaw)
    rays = _unit((into_die @ np.linalg.inv(camera.lens) @ [columns, rows, np.ones_like(rows)]).astype(np.float32))
    eye = into_die @ (camera.eye - (die.x, die.y, die.edge / 2)) * (2 / die.edge)
    pixel = 2 / float(np.linalg.norm(outline[1:] - outline[0], axis=1)[[0, 1, 3]].max())
    points, gap = _trace(die.make, eye.astype(np.float32)[:, None], rays)
    hit = np.flatnonzero(gap < pixel)
    points, rays, cover = points[:, hit], rays[:, hit], (1 - gap[hit] / pixel).clip(0, 1)
    swirl = chance.noise((bottom - top, right - left), max(1, die.make.swirl_grain * 2 / pixel)).ravel()[hit]
    albedo, normals, openness = _surface(chance, die, points, rays, swirl, pixel)
    turned = [Light((into_die @ lamp.direction).astype(np.float32), lamp.colour, lamp.softness) for lamp in lamps]
    colour = _shade(chance, die.make, albedo, normals, rays, ambient, turned) * openness
    if chance.odds(0.15):
        colour += _streak(chance, points, pixel)
    where = rows[hit] * light.shape[1] + columns[hit]
    flat = light.reshape(-1, 3)
    flat[where] += (colour.T - flat[where]) * cover[:, None]
    covered: Array = where[cover > 0.5]
    return covered


def _length(vectors: Array) -> Array:
    lengths: Array = np.sqrt((vectors * vectors).sum(axis=0))
    return lengths


def _unit(vectors: Array) -> Array:
    units: Array = vectors / (_length(vectors) + np.float32(1e-9))
    return units


def _trace(make: Make, eye: Array, rays: Array) -> tuple[Array, Array]:
    """Where each ray comes nearest to the die, and by how much it misses. Vectors are columns."""
    safe = np.where(abs(rays) < 1e-6, np.float32(1e-6), rays)
    points = eye + rays * ((-np.sign(safe) - eye) / safe).max(axis=0)
    nearest, least = points, np.full(rays.shape[1], np.inf, np.float32)
    for _ in range(5):
        box = _length(np.maximum(abs(points) - (1 - make.bevel), 0)) - make.bevel
        gap = np.maximum(box, _length(points) - make.ball)
        nearest, least = np.where(gap < least, points, nearest), np.minimum(gap, least)
        points = points + rays * (gap * 1.4)
    return nearest, least


def _surface(
    chance: Chance, die: RenderedDie, points: Array, rays: Array, swirl: Array, pixel: float
) -> tuple[Array, Array, Array]:
    """The colour, the normal and the share of light that arrives, at each point."""
    make, each = die.make, np.arange(points.shape[1])
    normals = _unit(np.maximum(abs(points) - (1 - make.bevel), 0) * np.sign(points))
    on_ball = ((_length(points) - make.ball) / max(pixel, make.bevel / 3) + 1).clip(0, 1)
    normals += (points / make.ball - normals) * on_ball
    axis = abs(points).argmax(axis=0)
    facing = points[axis, each] > 0
    first, second = chance.rng.permutation(
        [value for value in (1, 2, 3) if value not in (die.value, 7 - die.value)]
    )[:2]
    faces = np.array([chance.pick((first, 7 - first)), chance.pick((second, 7 - second)), die.value])
    values = np.where(facing, faces[axis], 7 - faces[axis])
    tangents = (axis + np.array([[1], [2]])) % 3
    flat = points[tangents, each]
    away = _from_nearest_pip(make, values, flat)
    blur = pixel / np.maximum(abs(rays[axis, each]), 0.25)
    radii = make.radii[values]
    pip = ((radii - _length(away)) / blur + 0.5).clip(0, 1)
    normals[tangents, each] -= away * (pip * make.depth / radii) + flat * make.dish * (1 - pip)

    body = make.body[:, None] + (make.swirl - make.body)[:, None] * (0.4 + 0.6 * swirl).clip(0, 1)
    if make.clearness:  # the far face's pips and the inner edges show through
        behind = flat * chance.between(1, 1.3) + rays[tangents, each] * chance.between(0.5, 1.4)
        ghost = ((make.radii[2] - _length(_from_nearest_pip(make, 7 - values, behind))) / 0.12).clip(0, 1)
        rim = np.tanh((abs(behind).max(axis=0) - 0.85) * 8) * chance.around(0.35)
        body = body * (1 + make.clearness * (rim + 0.12 * swirl))
        body += (make.inks[2][:, None] - body) * (ghost * make.clearness * chance.between(0, 0.25))
    wear = 1 - chance.scale(0.01, 0.35) * (0.6 + 0.5 * swirl).clip(0, 1.5)
    albedo = body + (make.inks[values].T - body) * (pip * wear)
    openness = (1 - 0.3 * make.depth * pip) * (1 - chance.between(0, 0.3) * (1 - points[2]))
    return albedo.clip(0, 1) ** GAMMA, _unit(normals), openness


def _from_nearest_pip(make: Make, values: Array, flat: Array) -> Array:
    offsets = flat[:, None] - make.layouts.T[:, :, values]
    nearest: Array = offsets[:, (offsets * offsets).sum(axis=0).argmin(axis=0), np.arange(len(values))]
    return nearest


def _streak(chance: Chance, points: Array, pixel: float) -> Array:
    """The thin, curved reflection of a tube light or a window on the top face."""
    centre, radius = chance.heading() * chance.between(0, 0.7), chance.between(0.35, 1.1)
    offsets = points[:2] - centre[:, None]
    line = np.exp(-(((_length(offsets) - radius) / max(0.6 * pixel, chance.between(0.03, 0.08))) ** 2))
    arc = ((chance.heading() @ _unit(offsets) - chance.between(-0.3, 0.8)) * 3).clip(0, 1)
    streak: Array = line * arc * (points[2] > 0.85) * chance.scale(0.06, 0.6)
    return streak


def _shade(
    chance: Chance, make: Make, albedo: Array, normals: Array, rays: Array, ambient: float, lamps: list[Light]
) -> Array:
    slant = -(normals * rays).sum(axis=0)
    mirrored = rays + 2 * slant * normals
    diffuse = ambient * (1 - chance.between(0, 0.6) * (1 - normals[2])) * np.ones((3, 1), np.float32)
    shine = ambient * min(make.gloss, 1) * (0.03 + 0.4 * (1 - slant.clip(0, 1)) ** 4) * np.ones((3, 1), np.float32)
    wrap = chance.between(0, 0.4)  # plastic carries light round its corners
    for lamp in lamps:
        diffuse += lamp.colour[:, None] * ((lamp.direction @ normals + wrap) / (1 + wrap)).clip(0, 1)
        glint = np.exp(np.maximum((lamp.direction @ mirrored - 1) * make.sharpness, -20)) * make.gloss
        # A face that mirrors a lamp is washed out, but not so far that it cannot be read.
        shine += lamp.colour[:, None] * np.where(normals[2] > 0.96, np.minimum(glint, 0.2), glint)
    colour: Array = albedo * diffuse + shine
    return colour
