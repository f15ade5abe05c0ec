"""How a hand and its arm look. An arm is large, so it is drawn once for each heading and then only shifted."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise

import cv2
import numpy as np

from calibration.arrays import Array
from companion.simulator.artwork import turned
from companion.simulator.lens import Lamp, Viewpoint
from companion.simulator.pieces import Hand
from companion.simulator.sprites import SHADOW_DEPTH, Sprite, softened, sprite_from

_PIXELS_PER_MM = 1.5
_LEFT, _RIGHT, _FRONT, _BACK = -60, 110, 55, -640
_CUFF = -205
_HEIGHT = 40.0
_SIZE = 0.85
"""A child's hand, beside the adult's that is modelled below."""
_STRIP_ROWS = 120
_SHADOW_BLUR = 31
_HANDS_KEPT = 9  # six players, two onlookers and the visitor

# A right hand that points along y. Each limb is a chain of joints: x, y, height and radius.
_Limb = Sequence[tuple[float, float, float, float]]
_WRIST = (32, -128, 8, 21)
_KNUCKLES = [(17, -56, 20, 10.5), (35, -54, 21, 10.5), (51, -59, 19, 10), (65, -68, 15, 9)]
_THUMB_ROOT = [(20, -112, 8, 17), (-7, -80, 9, 13)]
_ARM: list[_Limb] = [
    [_WRIST, (33, -150, 6, 23), (38, -260, 4, 31)],
    *([_WRIST, knuckle] for knuckle in _KNUCKLES),
    [(8, -76, 8, 13), (50, -92, 8, 19)],
    _THUMB_ROOT,
]
_SLEEVE: _Limb = [(36, -190, 10, 33), (40, -300, 8, 41), (46, -660, 8, 47)]
_PINCHING: list[_Limb] = [
    [_THUMB_ROOT[-1], (-23, -44, 9, 9.5), (-20, -15, 4, 8)],
    [_KNUCKLES[0], (21, -22, 23, 8.6), (20, -4, 15, 7.8), (16, 8, 5, 7)],
    [_KNUCKLES[1], (39, -18, 22, 8.7), (38, 0, 12, 7.8), (34, 10, 2, 7)],
    [_KNUCKLES[2], (56, -28, 19, 8.2), (55, -12, 9, 7.4), (52, -4, 0, 6.6)],
    [_KNUCKLES[3], (72, -45, 14, 7.3), (72, -32, 6, 6.6), (70, -25, 0, 6)],
]
_SPREAD: list[_Limb] = [
    [_THUMB_ROOT[-1], (-25, -60, 9, 10.5), (-38, -42, 6, 9)],
    [_KNUCKLES[0], (11, -24, 19, 9.4), (8, -5, 16, 8.6), (6, 9, 13, 7.8)],
    [_KNUCKLES[1], (35, -19, 20, 9.5), (35, 2, 17, 8.7), (35, 18, 13, 7.9)],
    [_KNUCKLES[2], (56, -26, 18, 9), (59, -7, 15, 8.2), (60, 8, 12, 7.4)],
    [_KNUCKLES[3], (75, -44, 14, 8.1), (81, -30, 12, 7.4), (85, -19, 10, 6.8)],
]
_SHAPE = round((_FRONT - _BACK) * _PIXELS_PER_MM), round((_RIGHT - _LEFT) * _PIXELS_PER_MM)
_TO_PIXELS = np.array([[1, 0, -_LEFT], [0, -1, _FRONT]]) * _PIXELS_PER_MM


def _relief(limbs: list[_Limb]) -> Array:
    """Heights above the table of balls swept along the limbs, and 0 beside them."""
    relief = np.zeros(_SHAPE, np.float32)
    for start, end in (bone for limb in limbs for bone in pairwise(np.array(limb))):
        for x, y, z, radius in np.linspace(start, end, 3 + int(6 * np.linalg.norm(end - start) / end[3])):
            column, row = _TO_PIXELS @ (x, y, 1)
            reach = radius * _PIXELS_PER_MM + 1
            rows, columns = (slice(max(int(at - reach), 0), int(at + reach) + 1) for at in (row, column))
            down, across = (np.arange(side)[part] for side, part in zip(_SHAPE, (rows, columns), strict=True))
            inside = radius**2 - np.add.outer((down - row) ** 2, (across - column) ** 2) / _PIXELS_PER_MM**2
            ball = (z + np.sqrt(np.abs(inside))) * (inside > 0)
            relief[rows, columns] = np.maximum(relief[rows, columns], ball)
    return relief


@cache
def _modelled(spread: bool) -> tuple[Array, ...]:
    """The shading, and the masks of the whole, the sleeve and the nails, each from 0 to 1."""
    fingers = _SPREAD if spread else _PINCHING
    sleeve = _relief([_SLEEVE])
    sleeve[: round((_FRONT - _CUFF) * _PIXELS_PER_MM)] = 0
    rows, columns = np.indices(_SHAPE, np.float32)
    folds = 1.1 * np.sin(rows / 13 + 2.2 * np.sin(columns / 37 + rows / 83))
    relief = np.maximum(_relief(_ARM + fingers), (sleeve + folds) * (sleeve > 0))
    down, across = np.gradient(cv2.GaussianBlur(relief, (0, 0), 2.4) * _PIXELS_PER_MM)
    shade = 0.6 + 0.42 * (1 + 0.3 * across + 0.15 * down) / np.sqrt(1 + across**2 + down**2)
    nails = np.zeros(_SHAPE, np.float32)
    for x, y, _, _ in (finger[-1] for finger in fingers):
        cv2.ellipse(nails, (tuple(_TO_PIXELS @ (x, y, 1)), (12, 14), 0), (1,), cv2.FILLED)
    masks = (cv2.blur(mask.astype(np.float32), (3, 3)) for mask in (relief > 0, sleeve > 0, nails))
    return tuple(layer[..., np.newaxis].astype(np.float16) for layer in (shade, *masks))


def _painted(hand: Hand) -> Array:
    shade, whole, sleeve, nails = (layer.astype(np.float32) for layer in _modelled(hand.spread))
    # Light that has passed through skin is red, so its shadows lose more blue.
    flesh, depths, nail, cloth = np.array([hand.skin, (1.3, 1.15, 0.9), (205, 205, 238), hand.sleeve], np.float32)
    skin = flesh * shade**depths
    skin += (nail - skin) * 0.4 * nails
    colour = skin + (cloth * shade - skin) * sleeve
    return cv2.convertScaleAbs(np.dstack([colour * whole, 255 * whole]))


@lru_cache(_HANDS_KEPT)
def _strips(hand: Hand, lens: Viewpoint, lamp: Lamp) -> list[Sprite]:
    """Hand and shadow, round the origin, in strips that leave out the empty corners beside a slanting arm."""
    axes = np.array([(*turned(spot, hand.angle - 90), _HEIGHT) for spot in [(0, 0), (_SIZE, 0), (0, _SIZE)]])
    origin, right, ahead = lens.project(axes)
    to_picture = np.column_stack([right - origin, ahead - origin])
    corners = np.array([(x, y) for x in (_LEFT, _RIGHT) for y in (_FRONT, _BACK)]) @ to_picture.T
    fall = lens.project(lamp.cast(axes[:1], 0))[0] - origin
    margin = np.abs(fall).max() + _SHADOW_BLUR
    left, top = (corners.min(axis=0) - margin).astype(int).tolist()
    size = (corners.max(axis=0) + margin - (left, top)).astype(int).tolist()
    matrix = to_picture @ cv2.invertAffineTransform(_TO_PIXELS) - [[0, 0, left], [0, 0, top]]
    painted = _painted(hand)
    pixels = cv2.warpAffine(painted, matrix, size)
    matrix[:, 2] += fall
    shadow = softened(cv2.warpAffine(painted[..., 3], matrix, size), _SHADOW_BLUR)
    opacity = cv2.extractChannel(pixels, 3)
    opacity = cv2.add(opacity, cv2.multiply(shadow, cv2.bitwise_not(opacity), scale=0.8 * SHADOW_DEPTH / 255))
    pixels[..., 3] = opacity
    strips = []
    for row in range(0, size[1], _STRIP_ROWS):
        x, y, width, height = cv2.boundingRect(opacity[row : row + _STRIP_ROWS])
        if width:
            strips.append(sprite_from(left + x, top + row + y, pixels[row + y : row + y + height, x : x + width]))
    return strips


def hand_sprites(hand: Hand, lens: Viewpoint, lamp: Lamp) -> list[Sprite]:
    x, y = np.round(lens.project([*hand.at, hand.top])).astype(int).tolist()
    resting = replace(hand, at=(0, 0), z=0, lift=0, angle=round(hand.angle) % 360)
    strips = _strips(resting, lens, Lamp(lamp.side, lamp.lean))
    return [replace(strip, left=strip.left + x, top=strip.top + y) for strip in strips]
