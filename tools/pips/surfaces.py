"""What dice lie on: wood, cloth, paper and game boards, seen from straight above."""

import math

import cv2
import numpy as np

from calibration.arrays import Array
from tools.pips.chance import Chance, blend, soften

SIDE = 256
SHAPE = (SIDE, SIDE)
_ROWS, _COLUMNS = np.indices(SHAPE, np.float32)


def any_surface(chance: Chance) -> Array:
    kinds = (_plain, _wood, _carpet, _weave, _tweed, _checks, _marble, _dots)
    return chance.pick(kinds, (6, 5, 3, 2.5, 2, 1, 1.5, 1))(chance)


def board(chance: Chance, pitch: float) -> Array:
    """Squares `pitch` pixels apart, with the middle of one in the middle of the picture."""
    picture: Array = _wood(chance) if chance.odds(0.8) else _plain(chance)
    across, down = (_COLUMNS - SIDE / 2) / pitch + 0.5, (_ROWS - SIDE / 2) / pitch + 0.5
    chequered = chance.odds(0.35)
    if chequered:
        other = picture * chance.between(0.3, 0.75) if chance.odds(0.7) else chance.colour()
        picture = blend(picture, other, (np.floor(across) + np.floor(down)) % 2)
    if not chequered or chance.odds(0.4):
        to_line = np.minimum(abs(across - np.rint(across)), abs(down - np.rint(down)))
        line = ((chance.between(0.012, 0.07) - to_line) * pitch + 0.5).clip(0, 1)
        ink = chance.pick((chance.black(), chance.timber(), chance.white(), picture * 0.65))
        picture = blend(picture, ink, line)
        if chance.odds(0.3):  # a groove has a lit side and a dark one
            picture *= (1 + 0.3 * (line - np.roll(line, 2, (0, 1))))[..., None]
    for _ in range(chance.count(0, 7)):
        square = np.array([chance.count(-2, 2), chance.count(-2, 2)]) + chance.rng.normal(0, 0.17, 2)
        _knot(chance, picture, SIDE / 2 + square * pitch, pitch * chance.between(0.04, 0.15))
    return picture


def _knot(chance: Chance, picture: Array, at: Array, radius: float) -> None:
    left, top = np.maximum(at - 3 * radius, 0).astype(int)
    window = np.s_[top : top + int(6 * radius) + 1, left : left + int(6 * radius) + 1]
    away = np.hypot((_COLUMNS[window] - at[0]) / chance.between(1, 1.6), _ROWS[window] - at[1]) / radius
    picture[window] *= (1 - chance.between(0.25, 0.75) * np.exp(-(away ** chance.between(2, 5))))[..., None]


def _tinted(colour: Array, relief: Array) -> Array:
    shade = np.maximum(1 + relief, 0.05).astype(np.float32)
    return np.asarray(cv2.merge([shade * float(part) for part in colour]))


def _plain(chance: Chance) -> Array:
    colour = chance.tone((0, 1), (0, 0.1), (0.65, 0.97)) if chance.odds(0.55) else chance.colour()
    return _tinted(colour, chance.noise(SHAPE, chance.scale(1.5, 60)) * chance.between(0, 0.03))


def _wood(chance: Chance) -> Array:
    wander = chance.noise(SHAPE, chance.scale(20, 70), 3) * chance.between(0.1, 1.2)
    rings = (_ROWS / chance.scale(4, 30) + wander) % 1
    fibres = chance.noise(SHAPE, chance.scale(1, 4), chance.scale(6, 40))
    bands = chance.noise(SHAPE, chance.scale(8, 40), 8)
    relief = -rings * chance.between(0, 0.3) + fibres * chance.scale(0.01, 0.14) + bands * chance.between(0, 0.1)
    picture = _tinted(chance.timber(), relief)
    for _ in range(chance.count(0, 2)):
        _knot(chance, picture, chance.rng.uniform(0, SIDE, 2), chance.scale(2, 12))
    return picture


def _carpet(chance: Chance) -> Array:
    grain = chance.scale(1.2, 7)
    relief = chance.noise(SHAPE, grain, chance.between(1, 2)) + 0.5 * chance.noise(SHAPE, grain * 2.5)
    return _tinted(chance.colour(), relief * chance.scale(0.04, 0.35))


def _weave(chance: Chance) -> Array:
    period, slack = chance.scale(3, 18), chance.between(0, 1.5)
    weft = np.sin(_ROWS * (math.tau / period) + slack * chance.noise(SHAPE, period * 2))
    warp = np.sin(_COLUMNS * (math.tau / period / chance.between(1, 2)) + slack * chance.noise(SHAPE, period * 2))
    threads = chance.pick((weft * warp, (weft + warp) / 2, weft)) + chance.noise(SHAPE, period / 2) * slack / 3
    if chance.odds(0.5):
        return _tinted(chance.colour(), threads * chance.between(0.05, 0.5))
    return blend(
        chance.black() if chance.odds(0.5) else chance.colour(), chance.colour(), (threads * 1.5).clip(0, 1)
    )


def _tweed(chance: Chance) -> Array:
    """Uneven rows of bright stitches, any few of which resemble pips."""
    period = chance.scale(5, 22)
    rows = _ROWS / period + 0.15 * chance.noise(SHAPE, period * 2)
    columns = _COLUMNS / period / chance.between(0.7, 2) + np.floor(rows) * chance.pick((0, 0.33, 0.5))
    stitches = np.sin(rows * math.pi) ** 2 * np.sin(columns * math.pi + 0.5 * chance.noise(SHAPE, period * 2)) ** 2
    showing = (
        stitches + chance.noise(SHAPE, period) * chance.between(0.05, 0.3) + 0.08 * chance.noise(SHAPE, period / 4)
    )
    ground, thread = (chance.black(), chance.colour()) if chance.odds(0.7) else (chance.colour(), chance.black())
    return blend(ground, thread, ((showing - chance.between(0.2, 0.6)) * 3).clip(0, 1))


def _checks(chance: Chance) -> Array:
    period = chance.scale(12, 90)
    stripes = (_ROWS // period % 2 + _COLUMNS // period % 2) / 2
    return blend(chance.white(), chance.colour(), stripes) * (1 + 0.04 * chance.noise(SHAPE, 1.5))[..., None]


def _marble(chance: Chance) -> Array:
    grain = chance.scale(6, 60)
    swirl = chance.noise(SHAPE, grain) + chance.noise(SHAPE, grain / 3) * 0.4
    veins = np.sin(swirl * chance.between(0.5, 3)) * chance.scale(0.5, 5) + chance.around(0.5)
    return blend(chance.colour(), chance.colour(), veins.clip(0, 1))


def _dots(chance: Chance) -> Array:
    period = chance.scale(8, 70)
    stagger = chance.pick((0, 0.5)) * (_ROWS // period % 2)
    away = np.hypot((_COLUMNS / period + stagger) % 1 - 0.5, _ROWS / period % 1 - 0.5)
    return blend(
        _plain(chance), chance.colour(), soften((away < chance.between(0.1, 0.35)).astype(np.float32), 0.7)
    )
