"""Bumpy, glossy things whose glints pass for the pips of small ones and twos: pebbled plastic, stone and pens."""

import cv2
import numpy as np

from tools.pips.luck import Array, Luck, blend, soften
from tools.pips.surfaces import SHAPE, SIDE, any_surface

_ROWS, _COLUMNS = np.indices(SHAPE, np.float32)


def any_relief(luck: Luck) -> Array:
    """A surface seen from straight above, often with pens on it."""
    heights = luck.pick((_pebbled, _crinkled, _cleft, None), (4, 2, 3, 4))
    if heights is None:
        picture = any_surface(luck)
    else:
        colour = luck.pick((luck.black, luck.colour), (3, 1))() + luck.between(0, 0.15)
        stains = np.exp(luck.noise(SHAPE, luck.scale(4, 60)) * luck.scale(0.02, 0.25))
        picture = _lit(luck, colour * stains[..., None], heights(luck))
        if luck.odds(0.6):
            picture = _flecked(luck, picture)
    for _ in range(luck.count(2, 5) if heights is None else luck.pick((0, 0, 1, 2))):
        picture = _with_pen(luck, picture)
    return picture.clip(0, 1).astype(np.float32)


def _pebbled(luck: Luck) -> Array:
    """Domes with creases between them, as on a moulded case, leather or a ball."""
    pitch, disorder = luck.scale(4, 30), luck.scale(0.08, 0.6)
    grid = np.indices((int(SIDE / pitch) + 2,) * 2).reshape(2, -1)
    rows, columns = ((grid + luck.rng.normal(0, disorder, grid.shape)) * pitch).astype(int).clip(0, SIDE - 1)
    apart = np.ones(SHAPE, np.uint8)
    apart[rows, columns] = 0
    away = cv2.distanceTransform(apart, cv2.DIST_L2, cv2.DIST_MASK_PRECISE) / pitch
    domes = -(away.clip(luck.pick((0, 0.25)), luck.between(0.35, 1)) ** 2)
    return soften(
        pitch * luck.scale(0.3, 1.5) * (domes + luck.scale(0.01, 0.08) * luck.noise(SHAPE, pitch / 2)), 0.8
    )


def _crinkled(luck: Luck) -> Array:
    grain = luck.scale(3, 20)
    swell = luck.noise(SHAPE, grain, luck.scale(1, 2))
    heights: Array = luck.pick((swell, abs(swell), np.tanh(2 * swell))) * grain * luck.scale(0.08, 0.4)
    return heights


def _cleft(luck: Luck) -> Array:
    """Slate: flat layers with ragged steps, and pits."""
    grain, stretch = luck.scale(25, 120), luck.scale(1, 4)
    swell = sum(luck.noise(SHAPE, grain / 2**octave, stretch) * 0.55**octave for octave in range(5))
    layers = np.floor(swell * luck.between(0.7, 3)) * luck.between(0.5, 3) + swell * luck.between(0, 4)
    pits = (luck.noise(SHAPE, luck.scale(3, 9)) - luck.between(1.5, 2.5)).clip(0, None) * luck.between(0, 6)
    return soften((layers - pits + luck.noise(SHAPE, 2) * luck.scale(0.05, 0.4)).astype(np.float32), 0.7)


def _lit(luck: Luck, albedo: Array, heights: Array) -> Array:
    """Two lamps give each bump two glints."""
    down, across = np.array(np.gradient(heights.astype(np.float32)))
    normals = cv2.merge([-across, -down, np.ones_like(down)]) / np.sqrt(across**2 + down**2 + 1)[..., None]
    diffuse, shine = np.full(SHAPE, luck.between(0.3, 0.7), np.float32), np.zeros(SHAPE, np.float32)
    sharpness, gloss, lamps = luck.scale(12, 300), luck.scale(0.08, 1), luck.count(1, 2)
    for _ in range(lamps):
        lean = luck.between(0.1, 0.65)
        halfway = np.append(luck.heading() * np.sin(lean), np.cos(lean)).astype(np.float32)
        facing = normals @ halfway
        diffuse += facing.clip(0, 1) ** 3 * 0.7 / lamps
        shine += np.exp(np.maximum((facing - 1) * sharpness, -20)) * gloss
    picture: Array = albedo * diffuse[..., None] + shine[..., None]
    return picture


def _flecked(luck: Luck, picture: Array) -> Array:
    """Dust, crumbs and grains of mica."""
    flecks, size = np.zeros(SHAPE, np.uint8), luck.scale(0.7, 3)
    for x, y in luck.rng.integers(0, SIDE, (round(luck.scale(8, 250)), 2)).tolist():
        axes = round(size * luck.scale(0.5, 2)), round(size * luck.scale(0.4, 1.2))
        cv2.ellipse(flecks, (x, y), axes, luck.around(90), 0, 360, (luck.count(50, 255),), -1, cv2.LINE_AA)
    return blend(picture, luck.pick((luck.white, luck.colour))(), soften(flecks / np.float32(255), 0.7))


def _with_pen(luck: Luck, picture: Array) -> Array:
    """A barrel in sections, with a point, rings, a clip, and studs or holes along it."""
    (x, y), (right, down) = luck.rng.uniform(0.15, 0.85, 2) * SIDE, luck.heading()
    radius = luck.scale(6, 24)
    along = (((_COLUMNS - x) * right + (_ROWS - y) * down) / radius).astype(np.float32)
    across = (((_ROWS - y) * right - (_COLUMNS - x) * down) / radius).astype(np.float32)
    half = luck.between(4, 12)
    width = np.minimum((half - along) / luck.between(1.5, 4), (half + along) * luck.scale(1, 6)).clip(0, 1)
    inks = [luck.pick((luck.black, luck.white, luck.vivid, luck.colour))() for _ in range(3)]
    albedo = np.tile(inks[0], (*SHAPE, 1))
    for _ in range(luck.count(1, 6)):
        section = abs(along - luck.around(half)) < luck.scale(0.08, 2)
        albedo[section] = luck.pick(inks)
        width[section] *= luck.between(0.8, 1)
    heights = np.sqrt((width**2 - across**2).clip(0, None))
    cover = soften((heights > 0).astype(np.float32), 0.7)
    for _ in range(luck.count(1, 6)):
        middle, size = luck.around(half), luck.scale(0.12, 0.5)
        beyond = (abs(along - middle) - luck.pick((0, 0, luck.scale(0.1, 2.5)))).clip(0, None)
        stud = (size**2 - beyond**2 - (across - luck.around(0.5)) ** 2).clip(0, None)
        albedo[stud > 0] = luck.pick(inks)
        heights += np.sqrt(stud) * luck.around(1)
    shadow = np.roll(soften(cover, radius / 3), np.rint(luck.heading() * radius * 0.6).astype(int), (0, 1))
    shaded = picture * (1 - luck.between(0.1, 0.6) * shadow)[..., None]
    return blend(shaded, _lit(luck, albedo, heights * radius), cover)
