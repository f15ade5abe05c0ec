"""What dice lie on: wood, cloth, paper and game boards, seen from straight above."""

import math

import cv2
import numpy as np

from tools.pips.luck import Array, Luck, blend, soften

SIDE = 256
SHAPE = (SIDE, SIDE)
_ROWS, _COLUMNS = np.indices(SHAPE, np.float32)


def any_surface(luck: Luck) -> Array:
    kinds = (_plain, _wood, _carpet, _weave, _tweed, _checks, _marble, _dots)
    return luck.pick(kinds, (6, 5, 3, 2.5, 2, 1, 1.5, 1))(luck)


def board(luck: Luck, pitch: float) -> Array:
    """Squares `pitch` pixels apart, with the middle of one in the middle of the picture."""
    picture: Array = _wood(luck) if luck.odds(0.8) else _plain(luck)
    across, down = (_COLUMNS - SIDE / 2) / pitch + 0.5, (_ROWS - SIDE / 2) / pitch + 0.5
    chequered = luck.odds(0.35)
    if chequered:
        other = picture * luck.between(0.3, 0.75) if luck.odds(0.7) else luck.colour()
        picture = blend(picture, other, (np.floor(across) + np.floor(down)) % 2)
    if not chequered or luck.odds(0.4):
        to_line = np.minimum(abs(across - np.rint(across)), abs(down - np.rint(down)))
        line = ((luck.between(0.012, 0.07) - to_line) * pitch + 0.5).clip(0, 1)
        ink = luck.pick((luck.black(), luck.timber(), luck.white(), picture * 0.65))
        picture = blend(picture, ink, line)
        if luck.odds(0.3):  # a groove has a lit side and a dark one
            picture *= (1 + 0.3 * (line - np.roll(line, 2, (0, 1))))[..., None]
    for _ in range(luck.count(0, 7)):
        square = np.array([luck.count(-2, 2), luck.count(-2, 2)]) + luck.rng.normal(0, 0.17, 2)
        _knot(luck, picture, SIDE / 2 + square * pitch, pitch * luck.between(0.04, 0.15))
    return picture


def _knot(luck: Luck, picture: Array, at: Array, radius: float) -> None:
    left, top = np.maximum(at - 3 * radius, 0).astype(int)
    window = np.s_[top : top + int(6 * radius) + 1, left : left + int(6 * radius) + 1]
    away = np.hypot((_COLUMNS[window] - at[0]) / luck.between(1, 1.6), _ROWS[window] - at[1]) / radius
    picture[window] *= (1 - luck.between(0.25, 0.75) * np.exp(-(away ** luck.between(2, 5))))[..., None]


def _tinted(colour: Array, relief: Array) -> Array:
    shade = np.maximum(1 + relief, 0.05).astype(np.float32)
    return np.asarray(cv2.merge([shade * float(part) for part in colour]))


def _plain(luck: Luck) -> Array:
    colour = luck.tone((0, 1), (0, 0.1), (0.65, 0.97)) if luck.odds(0.55) else luck.colour()
    return _tinted(colour, luck.noise(SHAPE, luck.scale(1.5, 60)) * luck.between(0, 0.03))


def _wood(luck: Luck) -> Array:
    wander = luck.noise(SHAPE, luck.scale(20, 70), 3) * luck.between(0.1, 1.2)
    rings = (_ROWS / luck.scale(4, 30) + wander) % 1
    fibres = luck.noise(SHAPE, luck.scale(1, 4), luck.scale(6, 40))
    bands = luck.noise(SHAPE, luck.scale(8, 40), 8)
    relief = -rings * luck.between(0, 0.3) + fibres * luck.scale(0.01, 0.14) + bands * luck.between(0, 0.1)
    picture = _tinted(luck.timber(), relief)
    for _ in range(luck.count(0, 2)):
        _knot(luck, picture, luck.rng.uniform(0, SIDE, 2), luck.scale(2, 12))
    return picture


def _carpet(luck: Luck) -> Array:
    grain = luck.scale(1.2, 7)
    relief = luck.noise(SHAPE, grain, luck.between(1, 2)) + 0.5 * luck.noise(SHAPE, grain * 2.5)
    return _tinted(luck.colour(), relief * luck.scale(0.04, 0.35))


def _weave(luck: Luck) -> Array:
    period, slack = luck.scale(3, 18), luck.between(0, 1.5)
    weft = np.sin(_ROWS * (math.tau / period) + slack * luck.noise(SHAPE, period * 2))
    warp = np.sin(_COLUMNS * (math.tau / period / luck.between(1, 2)) + slack * luck.noise(SHAPE, period * 2))
    threads = luck.pick((weft * warp, (weft + warp) / 2, weft)) + luck.noise(SHAPE, period / 2) * slack / 3
    if luck.odds(0.5):
        return _tinted(luck.colour(), threads * luck.between(0.05, 0.5))
    return blend(luck.black() if luck.odds(0.5) else luck.colour(), luck.colour(), (threads * 1.5).clip(0, 1))


def _tweed(luck: Luck) -> Array:
    """Uneven rows of bright stitches, any few of which resemble pips."""
    period = luck.scale(5, 22)
    rows = _ROWS / period + 0.15 * luck.noise(SHAPE, period * 2)
    columns = _COLUMNS / period / luck.between(0.7, 2) + np.floor(rows) * luck.pick((0, 0.33, 0.5))
    stitches = np.sin(rows * math.pi) ** 2 * np.sin(columns * math.pi + 0.5 * luck.noise(SHAPE, period * 2)) ** 2
    showing = stitches + luck.noise(SHAPE, period) * luck.between(0.05, 0.3) + 0.08 * luck.noise(SHAPE, period / 4)
    ground, thread = (luck.black(), luck.colour()) if luck.odds(0.7) else (luck.colour(), luck.black())
    return blend(ground, thread, ((showing - luck.between(0.2, 0.6)) * 3).clip(0, 1))


def _checks(luck: Luck) -> Array:
    period = luck.scale(12, 90)
    stripes = (_ROWS // period % 2 + _COLUMNS // period % 2) / 2
    return blend(luck.white(), luck.colour(), stripes) * (1 + 0.04 * luck.noise(SHAPE, 1.5))[..., None]


def _marble(luck: Luck) -> Array:
    grain = luck.scale(6, 60)
    swirl = luck.noise(SHAPE, grain) + luck.noise(SHAPE, grain / 3) * 0.4
    veins = np.sin(swirl * luck.between(0.5, 3)) * luck.scale(0.5, 5) + luck.around(0.5)
    return blend(luck.colour(), luck.colour(), veins.clip(0, 1))


def _dots(luck: Luck) -> Array:
    period = luck.scale(8, 70)
    stagger = luck.pick((0, 0.5)) * (_ROWS // period % 2)
    away = np.hypot((_COLUMNS / period + stagger) % 1 - 0.5, _ROWS / period % 1 - 0.5)
    return blend(_plain(luck), luck.colour(), soften((away < luck.between(0.1, 0.35)).astype(np.float32), 0.7))
