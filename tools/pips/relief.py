"""Bumpy, glossy things whose glints pass for the pips of small ones and twos: pebbled plastic, stone and pens."""

import cv2
import numpy as np

from calibration.arrays import Array
from tools.pips.chance import Chance, blend, soften
from tools.pips.surfaces import SHAPE, SIDE, any_surface

_ROWS, _COLUMNS = np.indices(SHAPE, np.float32)


def any_relief(chance: Chance) -> Array:
    """A surface seen from straight above, often with pens on it."""
    heights = chance.pick((_pebbled, _crinkled, _cleft, None), (4, 2, 3, 4))
    if heights is None:
        picture = any_surface(chance)
    else:
        colour = chance.pick((chance.black, chance.colour), (3, 1))() + chance.between(0, 0.15)
        stains = np.exp(chance.noise(SHAPE, chance.scale(4, 60)) * chance.scale(0.02, 0.25))
        picture = _lit(chance, colour * stains[..., None], heights(chance))
        if chance.odds(0.6):
            picture = _flecked(chance, picture)
    for _ in range(chance.count(2, 5) if heights is None else chance.pick((0, 0, 1, 2))):
        picture = _with_pen(chance, picture)
    return picture.clip(0, 1).astype(np.float32)


def _pebbled(chance: Chance) -> Array:
    """Domes with creases between them, as on a moulded case, leather or a ball."""
    pitch, disorder = chance.scale(4, 30), chance.scale(0.08, 0.6)
    grid = np.indices((int(SIDE / pitch) + 2,) * 2).reshape(2, -1)
    rows, columns = ((grid + chance.rng.normal(0, disorder, grid.shape)) * pitch).astype(int).clip(0, SIDE - 1)
    apart = np.ones(SHAPE, np.uint8)
    apart[rows, columns] = 0
    away = cv2.distanceTransform(apart, cv2.DIST_L2, cv2.DIST_MASK_PRECISE) / pitch
    domes = -(away.clip(chance.pick((0, 0.25)), chance.between(0.35, 1)) ** 2)
    return soften(
        pitch * chance.scale(0.3, 1.5) * (domes + chance.scale(0.01, 0.08) * chance.noise(SHAPE, pitch / 2)), 0.8
    )


def _crinkled(chance: Chance) -> Array:
    grain = chance.scale(3, 20)
    swell = chance.noise(SHAPE, grain, chance.scale(1, 2))
    heights: Array = chance.pick((swell, abs(swell), np.tanh(2 * swell))) * grain * chance.scale(0.08, 0.4)
    return heights


def _cleft(chance: Chance) -> Array:
    """Slate: flat layers with ragged steps, and pits."""
    grain, stretch = chance.scale(25, 120), chance.scale(1, 4)
    swell = sum(chance.noise(SHAPE, grain / 2**octave, stretch) * 0.55**octave for octave in range(5))
    layers = np.floor(swell * chance.between(0.7, 3)) * chance.between(0.5, 3) + swell * chance.between(0, 4)
    pits = (chance.noise(SHAPE, chance.scale(3, 9)) - chance.between(1.5, 2.5)).clip(0, None) * chance.between(
        0, 6
    )
    return soften((layers - pits + chance.noise(SHAPE, 2) * chance.scale(0.05, 0.4)).astype(np.float32), 0.7)


def _lit(chance: Chance, albedo: Array, heights: Array) -> Array:
    """Two lamps give each bump two glints."""
    down, across = np.array(np.gradient(heights.astype(np.float32)))
    normals = cv2.merge([-across, -down, np.ones_like(down)]) / np.sqrt(across**2 + down**2 + 1)[..., None]
    diffuse, shine = np.full(SHAPE, chance.between(0.3, 0.7), np.float32), np.zeros(SHAPE, np.float32)
    sharpness, gloss, lamps = chance.scale(12, 300), chance.scale(0.08, 1), chance.count(1, 2)
    for _ in range(lamps):
        lean = chance.between(0.1, 0.65)
        halfway = np.append(chance.heading() * np.sin(lean), np.cos(lean)).astype(np.float32)
        facing = normals @ halfway
        diffuse += facing.clip(0, 1) ** 3 * 0.7 / lamps
        shine += np.exp(np.maximum((facing - 1) * sharpness, -20)) * gloss
    picture: Array = albedo * diffuse[..., None] + shine[..., None]
    return picture


def _flecked(chance: Chance, picture: Array) -> Array:
    """Dust, crumbs and grains of mica."""
    flecks, size = np.zeros(SHAPE, np.uint8), chance.scale(0.7, 3)
    for x, y in chance.rng.integers(0, SIDE, (round(chance.scale(8, 250)), 2)).tolist():
        axes = round(size * chance.scale(0.5, 2)), round(size * chance.scale(0.4, 1.2))
        cv2.ellipse(flecks, (x, y), axes, chance.around(90), 0, 360, (chance.count(50, 255),), -1, cv2.LINE_AA)
    return blend(picture, chance.pick((chance.white, chance.colour))(), soften(flecks / np.float32(255), 0.7))


def _with_pen(chance: Chance, picture: Array) -> Array:
    """A barrel in sections, with a point, rings, a clip, and studs or holes along it."""
    (x, y), (right, down) = chance.rng.uniform(0.15, 0.85, 2) * SIDE, chance.heading()
    radius = chance.scale(6, 24)
    along = (((_COLUMNS - x) * right + (_ROWS - y) * down) / radius).astype(np.float32)
    across = (((_ROWS - y) * right - (_COLUMNS - x) * down) / radius).astype(np.float32)
    half = chance.between(4, 12)
    width = np.minimum((half - along) / chance.between(1.5, 4), (half + along) * chance.scale(1, 6)).clip(0, 1)
    inks = [chance.pick((chance.black, chance.white, chance.vivid, chance.colour))() for _ in range(3)]
    albedo = np.tile(inks[0], (*SHAPE, 1))
    for _ in range(chance.count(1, 6)):
        section = abs(along - chance.around(half)) < chance.scale(0.08, 2)
        albedo[section] = chance.pick(inks)
        width[section] *= chance.between(0.8, 1)
    heights = np.sqrt((width**2 - across**2).clip(0, None))
    cover = soften((heights > 0).astype(np.float32), 0.7)
    for _ in range(chance.count(1, 6)):
        middle, size = chance.around(half), chance.scale(0.12, 0.5)
        beyond = (abs(along - middle) - chance.pick((0, 0, chance.scale(0.1, 2.5)))).clip(0, None)
        stud = (size**2 - beyond**2 - (across - chance.around(0.5)) ** 2).clip(0, None)
        albedo[stud > 0] = chance.pick(inks)
        heights += np.sqrt(stud) * chance.around(1)
    shadow = np.roll(soften(cover, radius / 3), np.rint(chance.heading() * radius * 0.6).astype(int), (0, 1))
    shaded = picture * (1 - chance.between(0.1, 0.6) * shadow)[..., None]
    return blend(shaded, _lit(chance, albedo, heights * radius), cover)
